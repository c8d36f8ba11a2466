import { clsx } from "clsx";
import { FlaskConical } from "lucide-react";
import { Link } from "wouter";
import { problemsIn } from "@/features/runs/live/canvasRuns";
import { stopRun } from "@/features/runs/state/queries";
import { NODE_STATUSES } from "@/features/runs/state/statuses";
import type { GraphNode } from "@/shared/api/types";
import { sameJson } from "@/shared/format/json";
import { runPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { Result } from "./NodeResult";
import type { useNodeTry } from "./useNodeTry";

interface NodeTryProps {
  spec: GraphNode;
  /** Without an earlier run, the nodes before it are run too. */
  isFirst: boolean;
  attempt: ReturnType<typeof useNodeTry>;
}

export function NodeTry({ spec, isFirst, attempt }: NodeTryProps) {
  const { start, runId, tried, refusal, busy, result, ending } = attempt;
  const problems = problemsIn(refusal).map(({ message }) => message);
  const cutShort = !result && ending?.type === "EXECUTION_ERROR" && ending.message;
  // Alone, it has nothing to fall back to.
  const status = result && NODE_STATUSES[result.status === "fellBack" ? "failed" : result.status];

  return (
    <div role="group" aria-label="Try" className="grid grid-cols-1 gap-2">
      <div className="flex items-center gap-2">
        <Button busy={busy} onClick={start}>
          {!busy && <FlaskConical className="size-3.5" />} Try this node
        </Button>
        {busy && runId && (
          <Button variant="quiet" onClick={() => stopRun(runId)}>
            Stop
          </Button>
        )}
        <div role="status" aria-label="Try status" className="ml-auto">
          {status && <StatusLabel status={status} />}
        </div>
      </div>
      {refusal && <Notice tone="error">{problems.join(" ") || refusal.message}</Notice>}
      {cutShort && <Notice tone="error">{cutShort}</Notice>}
      {result && (
        <div
          tabIndex={0}
          className={clsx(
            "grid max-h-80 grid-cols-1 gap-2 overflow-y-auto rounded-lg",
            !result.reason && result.calls.length === 0 && "border p-2.5",
          )}
        >
          <Result tried run={result} />
        </div>
      )}
      <p className="text-sm text-muted">
        {ending && runId ? (
          <>
            {sameJson(tried?.config, spec.config)
              ? "Nothing was saved or sent."
              : "It has been changed since this try."}{" "}
            <Link href={runPath(runId)} className="text-link">
              Transcript
            </Link>
          </>
        ) : isFirst ? (
          "Runs it, and the nodes before it, on the trigger’s input. Nothing is saved or sent."
        ) : (
          "Runs it alone on the last run’s inputs. Nothing is saved or sent."
        )}
      </p>
    </div>
  );
}
