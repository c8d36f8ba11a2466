/** The memory model's work that is still to be done, for a pool or for a run. */
import type { Summary } from "@/shared/api/types";

type Pending = Pick<Summary, "learning_pending" | "checks_pending">;

const POLL_MS = 2_000;
const STUCK_POLL_MS = 6_000;

export const hasPendingWork = (work: Pending) =>
  work.learning_pending > 0 || work.checks_pending > 0;

/** How long to wait before asking about it again, if there is any reason to. */
export const pollDelay = (work?: Pending & { learning_error: string | null }) =>
  !!work && hasPendingWork(work) && (work.learning_error ? STUCK_POLL_MS : POLL_MS);
