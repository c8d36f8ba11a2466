import { Hand } from "lucide-react";
import { Link } from "wouter";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { useViewOnly } from "@/features/drawing/store/canvasStore";
import { APPROVALS_PATH } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { nodePath } from "../state/stepPaths";
import { leaveRun } from "./canvasRuns";
import { useRun } from "./runStore";
import { stepName } from "./stepNames";

const MOST_SHOWN = 10;

/** Under the canvas: what the run on screen is waiting for. */
export function ApprovalDock() {
  const approvals = useRun((run) => run.approvals);
  const waiting = useRun((run) => run.status === "waiting");
  const viewOnly = useViewOnly();
  const title = viewOnly ? "Waiting for a decision" : "Waiting for you";
  const hidden = approvals.length - MOST_SHOWN;

  return (
    // Always rendered, so that it can take the focus when the last card goes.
    <div tabIndex={-1} className="nokey flex max-h-[52%] shrink-0 flex-col outline-none">
      {approvals.length > 0 && (
        <section
          aria-label={title}
          className="flex min-h-0 animate-slide-up flex-col border-t bg-card"
        >
          <div className="flex h-11 shrink-0 items-center gap-2 pr-2 pl-4">
            <Hand className="text-running" />
            <h2 className="flex-1 font-semibold">
              {title}
              {approvals.length > 1 && ` (${approvals.length})`}
            </h2>
            {waiting && !viewOnly && (
              <Button
                variant="quiet"
                title="The run goes on waiting in Approvals, and you can start another"
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget);
                  leaveRun();
                }}
              >
                Decide later
              </Button>
            )}
          </div>
          <div className="grid grid-cols-1 gap-2 overflow-y-auto px-4 pb-4">
            {approvals.slice(0, MOST_SHOWN).map((approval) => (
              <ApprovalCard
                key={approval.id}
                approval={approval}
                readOnly={viewOnly}
                context={
                  approval.path === approval.node_id || approval.kind === "consent"
                    ? undefined
                    : stepName(nodePath(approval.path))
                }
              />
            ))}
            {hidden > 0 && (
              <Link href={APPROVALS_PATH} className="text-link justify-self-start text-muted">
                {hidden.toLocaleString()} more in Approvals
              </Link>
            )}
          </div>
        </section>
      )}
    </div>
  );
}
