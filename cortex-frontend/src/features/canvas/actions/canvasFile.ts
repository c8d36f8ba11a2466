/** Reading a canvas from a file or the clipboard. The server checks the graph itself. */
import type { Drawing } from "@/features/drawing/graph/merge";
import type { Graph } from "@/shared/api/types";
import { isRecord } from "@/shared/format/json";

const MAX_MEGABYTES = 20;
const MAX_NAME_CHARS = 200;

export async function readCanvasFile(file: File): Promise<Drawing> {
  if (file.size > MAX_MEGABYTES * 1e6)
    throw new Error(`It is over ${MAX_MEGABYTES} MB, which is too large to be a canvas.`);
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  return parseCanvasFile(text, file.name.replace(/(\.cortex)?\.(json|txt)$/i, ""));
}

/** Decodes UTF-8 or UTF-16. JSON starts with ASCII, so a zero byte reveals UTF-16 with no BOM. */
export function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Guessing a code page could garble the prompts without anyone noticing.
    throw new Error("It isn’t text in UTF-8 or UTF-16. Save it as UTF-8 and try again.");
  }
}

/** An exported canvas, or a bare graph, which takes `fallbackName`. */
export function parseCanvasFile(text: string, fallbackName: string): Drawing {
  if (!text.trim()) throw new Error("It is empty.");
  let file: unknown;
  try {
    file = JSON.parse(text.trim());
  } catch (cause) {
    throw new Error(`It isn’t valid JSON: ${(cause as Error).message}`, { cause });
  }

  const graph = isRecord(file) && (file.graph ?? file);
  if (!isRecord(file) || !isRecord(graph) || !Array.isArray(graph.nodes))
    throw new Error("It holds no canvas. Choose a file that Cortex exported.");
  if (!graph.nodes.every((node) => isRecord(node) && "kind" in node))
    throw new Error("Its nodes aren’t Cortex’s. Workflows from other tools can’t be imported.");
  if (typeof graph.format === "number" && graph.format > 1)
    throw new Error("It comes from a newer Cortex. Upgrade this one to open it.");

  const named = typeof file.name === "string" ? file.name.trim() : "";
  const name = [...(named || fallbackName.trim() || "Imported canvas")].slice(0, MAX_NAME_CHARS);
  const { pipelines } = file;
  return { name: name.join(""), graph: graph as Graph, ...(isRecord(pipelines) && { pipelines }) };
}
