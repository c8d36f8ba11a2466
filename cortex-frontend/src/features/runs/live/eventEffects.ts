import { refreshApprovals } from "@/features/approvals/queries";
import { openConflictPanel } from "@/features/memory/conflicts/canvasConflicts";
import { refreshMemory } from "@/features/memory/pools/queries";
import { isPrivate, isProposal } from "@/features/memory/pools/scopes";
import { noteDownload } from "@/features/provider/status";
import type { ExecutionEvent } from "@/shared/api/types";
import { toast } from "@/shared/ui/toasts";
import { isTrial, useRun } from "./runStore";
import { stepName } from "./stepNames";

const CHANGES_POOL = new Set<ExecutionEvent["type"]>([
  "MEMORY_WRITE",
  "CONFLICT_DETECTED",
  "OUTPUT_REACHED", // The run may now wait for its facts, and the pool says that it is learning.
  "EXECUTION_COMPLETE",
  "EXECUTION_ERROR",
]);

const CHANGES_APPROVALS = new Set<ExecutionEvent["type"]>([
  "APPROVAL_REQUESTED",
  "APPROVAL_DECIDED",
  "EXECUTION_ERROR",
]);

/** The side effects of live events: refreshed lists, toasts and the conflict panel. */
export function reactToEvents(events: ExecutionEvent[], areNews: boolean) {
  if (events.some(({ type }) => CHANGES_POOL.has(type))) void refreshMemory();
  if (events.some(({ type }) => CHANGES_APPROVALS.has(type))) void refreshApprovals();
  if (!areNews) return;

  const trial = isTrial(useRun.getState());
  for (const event of events) {
    if (event.type === "MEMORY_WRITE") {
      const kept = isPrivate(event.memory) ? "remembered privately" : "remembered";
      const real = isProposal(event.memory) ? "proposed" : kept;
      const verb = trial ? "would remember" : real;
      toast({
        key: `remembered:${event.node_id}`,
        tone: "memory",
        title: `${stepName(event.path)} ${verb}`,
        detail: event.memory.text,
      });
    } else if (event.type === "MEMORY_WRITE_FAILED") {
      const title = `${stepName(event.path)} couldn’t save its facts`;
      toast({ tone: "error", title, detail: event.message });
    } else if (event.type === "CONFLICT_DETECTED") {
      // The panel replaces the inspector, so it opens only for the user's own, real run.
      if (!trial && !useRun.getState().launch?.by) openConflictPanel();
    } else if (event.type === "AGENT_WAITING" && event.reason === "download") {
      noteDownload();
    }
  }
}
