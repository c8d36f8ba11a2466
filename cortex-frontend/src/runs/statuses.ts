import { Clock, TriangleAlert } from "lucide-react";
import type { Execution } from "@/api/types";
import { NODE_STATUSES, RUN_STATUSES } from "@/execution/statuses";

const { running, waiting, completed, failed, cancelled } = RUN_STATUSES;

/** By the status that the server has stored. */
export const STORED_STATUSES = {
  queued: { word: "Queued", icon: Clock, tone: "muted" } as typeof running,
  running,
  waiting,
  completed,
  failed,
  cancelled,
};

export const PARTLY_FAILED = { ...failed, word: "Partly failed", icon: TriangleAlert };

/** A run completes also when some of its nodes fail, or when a person rejects its result. */
export function statusOf(run: Pick<Execution, "status" | "failures" | "rejection">) {
  if (run.status !== "completed") return STORED_STATUSES[run.status];
  if (run.rejection) return NODE_STATUSES.rejected;
  return run.failures?.length ? PARTLY_FAILED : completed;
}
