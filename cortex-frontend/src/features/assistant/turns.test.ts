import { expect, test } from "vitest";
import { NO_RUN, type Run } from "@/features/runs/state/applyEvent";
import type { Turn } from "@/shared/api/types";
import { isBehind, withoutReferences } from "./turns";

const asking = (...ids: string[]) => ids.map((id) => ({ id, status: "pending" }));
const turn = (reply: string | null, open: boolean, ...ids: string[]) =>
  ({ reply, open, approvals: asking(...ids) }) as Turn;
const run = (...ids: string[]) => ({ ...NO_RUN, approvals: asking(...ids) }) as Run;
const ended = { ...NO_RUN, ending: {} } as Run;

test.each([
  ["is still writing", turn(null, true), run(), false],
  ["has begun to ask", turn(null, true), run("a"), true],
  ["waits as the turn says", turn("", true, "a", "b"), run("b", "a"), false],
  ["was decided elsewhere", turn("", true, "a"), run(), true],
  ["asks anew after an edit", turn("", true, "a"), run("b"), true],
  ["has ended untold", turn("", true), ended, true],
  ["has ended and been told", turn("Sent.", false), ended, false],
])("the turns are read again, or not, when the run %s", (_, told, heard, behind) => {
  expect(isBehind(told, heard)).toBe(behind);
});

test("ids leave receipts, and code stays in answers", () => {
  expect(withoutReferences("- Hi · unread · thread `18c`  \n  Snippet")).toBe(
    "- Hi · unread  \n  Snippet",
  );
  expect(withoutReferences("Sent.\n\nthread `18c`")).toBe("Sent.\n\n");
  expect(withoutReferences("Listen for the event `click`")).toBe("Listen for the event `click`");
});
