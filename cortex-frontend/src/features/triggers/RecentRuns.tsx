import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { storedStatus } from "@/features/runs/state/statuses";
import type { Trigger, TriggeredRun } from "@/shared/api/types";
import { count, formatMoment } from "@/shared/format/format";
import { runPath, threadPath } from "@/shared/navigation/paths";
import { LoadedItems } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { runsOf } from "./queries";

const POLL_MS = { busy: 1_000, idle: 5_000 };
// Its output is delivered a moment after a run ends.
const FRESH_MS = 15_000;

const isBusy = ({ status, created_at }: TriggeredRun) =>
  status === "queued" || status === "running" || Date.now() - Date.parse(created_at) < FRESH_MS;

export function RecentRuns({ trigger, mine }: { trigger: Trigger; mine: boolean }) {
  const canvasId = useCanvas((canvas) => canvas.id);
  const runs = useInfiniteQuery({
    ...runsOf(canvasId, trigger.id),
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some(isBusy) ? POLL_MS.busy : POLL_MS.idle,
  });
  return (
    <div className="grid grid-cols-1 justify-items-start gap-1 px-4 py-3 text-sm">
      <LoadedItems what="Its runs" query={runs}>
        {(recent) =>
          recent.length > 0 ? (
            <>
              <h5 className="font-medium text-muted">Recent runs</h5>
              <ul aria-label="Recent runs" className="w-full">
                {recent.map((run) => (
                  <li key={run.execution_id} className="flex flex-wrap gap-x-4 py-1">
                    <Link
                      href={runPath(run.execution_id)}
                      className="text-link min-w-36 tabular-nums"
                    >
                      {formatMoment(run.created_at)}
                    </Link>
                    <span className="min-w-22">
                      <StatusLabel status={storedStatus(run)} />
                    </span>
                    <Delivery run={run} trigger={trigger} mine={mine} />
                  </li>
                ))}
              </ul>
              <ShowMore of={runs} />
            </>
          ) : (
            <p className="text-muted">{mine ? "No runs yet." : "No runs that you can see."}</p>
          )
        }
      </LoadedItems>
    </div>
  );
}

function Delivery({ run, trigger, mine }: { run: TriggeredRun; trigger: Trigger; mine: boolean }) {
  if (!run.delivery) return null;
  if (run.delivery !== "delivered") {
    const outcome = run.delivery === "failed" ? "Not delivered" : "Still trying to deliver,";
    return (
      <span className="flex-1 basis-56 text-error">
        {outcome} after {count(run.attempts, "attempt")}. {run.delivery_error}
      </span>
    );
  }
  if (trigger.config.kind === "webhook" || !mine)
    return <span className="text-muted">Delivered</span>;
  return (
    <Link href={threadPath(`run-${run.execution_id}`)} className="text-link">
      Open the thread
    </Link>
  );
}
