import { expect, test } from "vitest";
import type { Conflict, Memory, RunMemory } from "@/shared/api/types";
import { event, SUMMARY } from "@/shared/testing/fixtures";
import { applyEvents, NO_RUN } from "./applyEvent";
import { lateEvents, withLateLearning } from "./lateEvents";

const fact = (id: string, node_id = "triage", pool_id = "pool") =>
  ({ id, pool_id, scope: "maya::pool", source: { execution_id: "run", node_id } }) as Memory;
const report = (fields: Partial<RunMemory>) =>
  ({ added: [], disputed: [], learning_pending: 0, checks_pending: 0, ...fields }) as RunMemory;
const summary = { ...SUMMARY, memories_written: 1, learning_pending: 2 };
const ended = applyEvents(NO_RUN, [
  event("MEMORY_WRITE", { memory: fact("early") }),
  event("AGENT_ACTIVATED", { node_id: "critic", path: "loop/1/critic" }),
  event("EXECUTION_COMPLETE", { execution_id: "run", summary }),
]);

test("a late fact is shown once, on its writer, and the run stays ended", () => {
  const later = report({ added: [fact("early"), fact("late", "critic")] });
  const run = applyEvents(ended, lateEvents(ended, later));

  expect(run.status).toBe("completed");
  expect(run.nodes.get("triage")?.written).toHaveLength(1);
  expect(run.nodes.get("loop/1/critic")?.written).toMatchObject([{ id: "late" }]);
  expect(lateEvents(run, later)).toEqual([]);
});

test("a late conflict is counted, unless it is among proposals", () => {
  const between = (id: string, pool: string) =>
    ({ id, a: fact("a", "triage", pool), b: fact("b", "triage", pool) }) as Conflict;
  const later = report({ disputed: [between("open", "pool"), between("held", "run")] });

  expect(lateEvents(ended, later)).toMatchObject([{ conflict: { id: "open" } }]);
  expect(withLateLearning(summary, later)).toMatchObject({ conflicts: 1, learning_pending: 0 });
});
