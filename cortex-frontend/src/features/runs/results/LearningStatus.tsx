import { hasPendingWork } from "@/features/memory/pools/pendingWork";
import type { RunMemory } from "@/shared/api/types";
import { Notice } from "@/shared/ui/Notice";

type Work = Pick<RunMemory, "learning_pending" | "checks_pending"> & {
  learning_error?: string | null;
};

/** Says that more is to come from a run, or why it has not come. */
export function LearningStatus({ work }: { work: Work }) {
  if (work.learning_error) {
    return (
      <Notice tone="error">
        <b className="font-semibold">Learning is held up.</b> {work.learning_error} What was said is
        kept, and its facts will follow.
      </Notice>
    );
  }
  if (!hasPendingWork(work)) return null;
  return (
    <Notice>
      Still learning from this run.{" "}
      {work.learning_pending > 0
        ? "What was said is kept, and its facts appear as they arrive."
        : "Its facts are being checked for conflicts."}
    </Notice>
  );
}
