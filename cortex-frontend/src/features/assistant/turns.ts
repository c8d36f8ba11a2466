/** The state of a thread's turns, worked out from the turns and their runs' events. */
import type { NodeRun, Run } from "@/features/runs/state/applyEvent";
import type { Turn } from "@/shared/api/types";
import type { ThreadRun } from "./threadRuns";

export const pendingApprovalsIn = (turn: Turn) =>
  turn.approvals.filter(({ status }) => status === "pending");

export const isUnsettled = (turn: Turn) => turn.reply === null || turn.open;

/** Whether the turn's run is working, rather than finished or waiting for a decision. */
export const isAtWork = (turn: Turn) =>
  turn.reply === null || (turn.open && pendingApprovalsIn(turn).length === 0);

/** Whether the run's events are ahead of the stored turn, which must then be fetched again. */
export function isBehind(turn: Turn, run?: ThreadRun): boolean {
  if (!run || run.reconnecting || !isUnsettled(turn)) return false;
  if (run.ending) return true;
  const ids = (approvals: { id: string }[]) => String(approvals.map(({ id }) => id).sort());
  return ids(run.approvals) !== ids(pendingApprovalsIn(turn));
}

const STORED = {
  asking: "asking",
  completed: "done",
  failed: "failed",
  skipped: "skipped",
  stopped: "stopped",
} as const;

/** Undefined for a step that has not begun. Live events win over the stored status. */
export function stepStatus(step: Turn["steps"][number], run?: Run): NodeRun["status"] | undefined {
  const stored = step.status === "pending" ? undefined : STORED[step.status];
  return run?.nodes.get(step.id)?.status ?? stored;
}

const REFERENCE = /(?: · |^)(?:thread|event|draft) `[^`\s]+`(?= *$)/gm;

/** Removes the ids that receipts carry for the model. The action log still shows them. */
export const withoutReferences = (text: string) => text.replace(REFERENCE, "");
