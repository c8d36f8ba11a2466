import { expect, test } from "vitest";
import { decode, parseCanvasFile } from "./canvasFile";

const graph = { nodes: [{ id: "a", kind: "agent", name: "Café 日本" }] };
const text = JSON.stringify({ name: "Mine", graph });

function utf16(text: string, littleEndian: boolean) {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  [...text].forEach((sign, at) => view.setUint16(at * 2, sign.charCodeAt(0), littleEndian));
  return new Uint8Array(view.buffer);
}

test.each(["", "\uFEFF"])("UTF-8 and UTF-16 read exactly, with the mark %j", (mark) => {
  const marked = mark + text;
  for (const bytes of [new TextEncoder().encode(marked), utf16(marked, true), utf16(marked, false)])
    expect(decode(bytes)).toBe(text);
});

test("another encoding is refused rather than garbled", () => {
  expect(() => decode(Uint8Array.of(0x22, 0xe9, 0x22))).toThrow(/Save it as UTF-8/);
});

test("a bare graph takes the file's name", () => {
  expect(parseCanvasFile(JSON.stringify(graph), "flow")).toEqual({ name: "flow", graph });
});

test.each([
  [" \n", /empty/],
  [text.slice(0, -5), /isn’t valid JSON/],
  ["[1]", /holds no canvas/],
  ['{"nodes": [{"type": "n8n-nodes-base.set"}]}', /other tools/],
  ['{"format": 2, "nodes": []}', /newer Cortex/],
])("%j is refused with its cause", (content, cause) => {
  expect(() => parseCanvasFile(content, "file")).toThrow(cause);
});
