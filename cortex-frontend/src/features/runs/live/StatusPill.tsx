import { clsx } from "clsx";
import { Elapsed } from "@/shared/ui/Elapsed";
import { StatusLabel, toneClass } from "@/shared/ui/StatusLabel";
import { RUN_STATUSES } from "../state/statuses";
import { isTrial, useRun } from "./runStore";

export function StatusPill() {
  const status = useRun((run) => RUN_STATUSES[run.reconnecting ? "reconnecting" : run.status]);
  const runningSince = useRun((run) => (run.status === "running" ? run.startedAt : undefined));
  const trial = useRun(isTrial);
  const by = useRun((run) => run.launch?.by);

  return (
    <div
      className={clsx(
        "flex h-6.5 items-center gap-1.5 rounded-full bg-current/8 pr-2.5 pl-2 text-sm",
        toneClass(status),
      )}
    >
      <div role="status" aria-label="Run status">
        <StatusLabel status={status} />
      </div>
      {runningSince && <Elapsed since={runningSince} />}
      {trial && <span className="border-l border-current/25 pl-1.5">Trial</span>}
      {by && (
        <span className="max-w-48 truncate border-l border-current/25 pl-1.5">Run by {by}</span>
      )}
    </div>
  );
}
