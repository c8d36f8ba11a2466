import { expect, test } from "vitest";
import type { Conflict } from "@/shared/api/types";
import { describeOutcome, keepHint } from "./explanations";

const plain = { a: { id: "a" }, b: { id: "b" }, exception_for: null } as Conflict;
const exception = { ...plain, b: { ...plain.b, subject: "priya" }, exception_for: "priya" };

test("keeping one subject's fact is not said to retire the general one", () => {
  expect(keepHint(exception, "B")).toContain("all others still get A");
  expect(describeOutcome(exception, "keep_b")).toBe("Kept B, for priya only");
  expect(keepHint(exception, "A")).toBe(keepHint(plain, "A"));
  expect(describeOutcome(exception, "keep_a")).toBe("Kept A");
});

test("the fact that took over is the one that the server kept", () => {
  expect(describeOutcome({ ...plain, kept_id: "a" }, "superseded")).toMatch(/^A took over/);
  expect(describeOutcome({ ...plain, kept_id: "b" }, "superseded")).toMatch(/^B took over/);
});
