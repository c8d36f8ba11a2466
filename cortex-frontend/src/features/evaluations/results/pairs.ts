/** The cases of two evaluations, side by side. A set can change between them, so numbers don't do. */
import type { CaseResult } from "@/shared/api/types";

export interface Pair {
  before?: CaseResult;
  after?: CaseResult;
}

const said = ({ subject, turns }: CaseResult) =>
  JSON.stringify([subject, turns.map(({ input }) => input)]);

/** The surest first: unchanged, renamed, reworded. */
const LIKENESSES = [(it: CaseResult) => it.name + said(it), said, (it: CaseResult) => it.name];

/** In the order of `after`, followed by the cases that only `before` has. */
export function pairUp(before: CaseResult[], after: CaseResult[]): Pair[] {
  const pairs: (Pair & { after: CaseResult })[] = after.map((it) => ({ after: it }));
  const left = new Set(before);
  for (const keyOf of LIKENESSES) {
    const waiting = new Map<string, CaseResult[]>();
    for (const it of left) waiting.set(keyOf(it), [...(waiting.get(keyOf(it)) ?? []), it]);
    for (const pair of pairs) {
      pair.before ??= waiting.get(keyOf(pair.after))?.shift();
      if (pair.before) left.delete(pair.before);
    }
  }
  return [...pairs, ...[...left].map((it) => ({ before: it }))];
}

/** A case that is still running, or was stopped, says nothing about its canvas. */
const hasOutcome = ({ result, turns }: CaseResult) =>
  result !== "running" && turns.every(({ status }) => status !== "cancelled");

export function changeIn({ before, after }: Pair): "worse" | "better" | undefined {
  if (!before || !after || !hasOutcome(before) || !hasOutcome(after)) return undefined;
  if ((before.result === "passed") === (after.result === "passed")) return undefined;
  return after.result === "passed" ? "better" : "worse";
}
