// @vitest-environment jsdom
import { expect, test, vi } from "vitest";
import { followReports } from "./importFile";

const line = (report: object) => `${JSON.stringify(report)}\n`;

/** An answer that arrives a byte at a time, so that lines and letters are split. */
function trickle(text: string) {
  const body = new ReadableStream({
    start(stream) {
      for (const byte of new TextEncoder().encode(text)) stream.enqueue(Uint8Array.of(byte));
      stream.close();
    },
  });
  return new Response(body);
}

test("each report is passed on, and the finished one is the answer", async () => {
  const finished = { finished: true, rejected: [{ excerpt: "Žofie 東京" }] };
  const onProgress = vi.fn();

  const answer = trickle(line({ done: 0 }) + line({ done: 200 }) + line(finished));

  expect(await followReports(answer, onProgress)).toEqual(finished);
  expect(onProgress.mock.calls).toEqual([[{ done: 0 }], [{ done: 200 }]]);
});

test.each([
  [line({ error: { message: "The database is down." } }), /database is down.*are stored/],
  [`${line({ done: 200 })}{"done": 4`, /connection broke.*are stored/],
])("an import that stops early is a failure that says what was kept", async (text, message) => {
  await expect(followReports(trickle(text), vi.fn())).rejects.toThrow(message);
});
