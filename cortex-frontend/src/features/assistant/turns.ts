/** What follows from a thread's turns, oldest first, and from the events of their runs. */
import type { NodeRun, Run } from "@/features/runs/state/applyEvent";
import type { Turn } from "@/shared/api/types";
import type { WatchedRun } from "./threadRuns";

export const pendingIn = (turn: Turn) =>
  turn.approvals.filter(({ status }) => status === "pending");

export const isUnsettled = (turn: Turn) => turn.reply === null || turn.open;

/** Its run is at work on something that this turn, or a further one, will tell. */
export const isAtWork = (turn: Turn) =>
  turn.reply === null || (turn.open && pendingIn(turn).length === 0);

/** Whether the run's events tell of something that reading the turns again will bring. */
export function isBehind(turn: Turn, run?: WatchedRun): boolean {
  if (!run || run.reconnecting || !isUnsettled(turn)) return false;
  if (run.ending) return true;
  const ids = (approvals: { id: string }[]) => String(approvals.map(({ id }) => id).sort());
  return ids(run.approvals) !== ids(pendingIn(turn));
}

const STORED = {
  asking: "asking",
  completed: "done",
  failed: "failed",
  skipped: "skipped",
  stopped: "stopped",
} as const;

/** Undefined for a step that has not begun. Events are ahead of what is stored until the end. */
export function statusOf(step: Turn["steps"][number], run?: Run): NodeRun["status"] | undefined {
  const stored = step.status === "pending" ? undefined : STORED[step.status];
  return run?.nodes.get(step.id)?.status ?? stored;
}

const REFERENCE = /(?: · |^)(?:thread|event|draft) `[^`\s]+`(?= *$)/gm;

/** Receipts name ids for a model's next call. The action log has them for people. */
export const withoutReferences = (text: string) => text.replace(REFERENCE, "");
