import { expect, test } from "vitest";
import type { ExecutionEvent } from "@/shared/api/types";
import { frameAt, record } from "./recording";

const event = (ms: number, type: string, text?: string) =>
  ({ type, text, at: new Date(ms).toISOString(), node_id: "a", path: "a" }) as ExecutionEvent;

const recording = record([
  event(0, "EXECUTION_STARTED"),
  event(1, "AGENT_ACTIVATED"),
  event(601, "AGENT_THINKING", "One"),
  event(621, "AGENT_THINKING", " two"),
  event(86_400_000, "EXECUTION_COMPLETE"),
]);

test("tokens keep their pace, quick steps linger and a day's wait is cut short", () => {
  expect(recording.cues.map(({ ms }) => ms)).toEqual([0, 250, 850, 870, 2370]);
});

test("scrubbing back shows the same as playing up to that moment", () => {
  const end = frameAt(recording, recording.length);
  const back = frameAt(recording, 860, end);

  expect(end.run.status).toBe("completed");
  expect(back.run.nodes.get("a")?.text).toBe("One");
  expect(back).toEqual(frameAt(recording, 860, frameAt(recording, 300)));
});
