import { expect, test } from "vitest";
import type { CaseResult } from "@/shared/api/types";
import { changeIn, pairUp } from "./pairs";

const ran = (name: string, input: string, result = "passed", status = "completed") =>
  ({ name, subject: null, result, turns: [{ input, status }] }) as CaseResult;

test("cases are matched though they were moved, renamed or reworded", () => {
  const before = [ran("Gone", "g"), ran("Old name", "a"), ran("B", "b"), ran("B", "twin")];
  const after = [ran("B", "reworded"), ran("B", "b"), ran("New name", "a"), ran("Added", "n")];

  expect(pairUp(before, after)).toEqual([
    { before: before[3], after: after[0] },
    { before: before[2], after: after[1] },
    { before: before[1], after: after[2] },
    { after: after[3] },
    { before: before[0] },
  ]);
});

test("only a case that has ended by itself is better or worse", () => {
  const since = (after: CaseResult) => changeIn({ before: ran("A", "a"), after });

  expect(since(ran("A", "a", "failed"))).toBe("worse");
  expect(since(ran("A", "a", "error", "failed"))).toBe("worse");
  expect(since(ran("A", "a", "error", "cancelled"))).toBeUndefined();
  expect(since(ran("A", "a", "running", "running"))).toBeUndefined();
  expect(changeIn({ before: ran("A", "a", "failed"), after: ran("A", "a") })).toBe("better");
});
