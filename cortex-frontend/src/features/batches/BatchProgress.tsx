import { clsx } from "clsx";
import type { BatchRow } from "@/shared/api/types";
import { StatusLabel, toneClass } from "@/shared/ui/StatusLabel";
import { isBusy, ROW_STATES, rowState, type RowState } from "./rows";

const CHIP =
  "flex h-7 items-center gap-1.5 rounded-lg border border-transparent px-2 text-sm font-medium tabular-nums hover:bg-wash aria-pressed:border-edge/45 aria-pressed:bg-wash";

interface ProgressProps {
  rows: BatchRow[];
  shown?: RowState;
  onShow: (state?: RowState) => void;
}

/** How far a batch is. Each count is also the filter for its rows. */
export function BatchProgress({ rows, shown, onShow }: ProgressProps) {
  const tally = (Object.keys(ROW_STATES) as RowState[])
    .map((state) => ({ state, amount: rows.filter((row) => rowState(row) === state).length }))
    .filter(({ state, amount }) => amount > 0 || state === shown);
  const stopped = rows.filter((row) => rowState(row) === "cancelled").length;
  const ran = rows.length - rows.filter(isBusy).length - stopped;
  const words =
    `${ran.toLocaleString()} of ${rows.length.toLocaleString()} have run` +
    (stopped > 0 ? `, ${stopped.toLocaleString()} stopped` : "");

  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <div role="group" aria-label="Rows to show" className="mr-auto flex flex-wrap gap-1">
        <button aria-pressed={!shown} onClick={() => onShow()} className={CHIP}>
          All <span className="text-muted">{rows.length.toLocaleString()}</span>
        </button>
        {tally.map(({ state, amount }) => (
          <button
            key={state}
            aria-pressed={state === shown}
            onClick={() => onShow(state)}
            className={CHIP}
          >
            <StatusLabel status={ROW_STATES[state]} />{" "}
            <span className="text-muted">{amount.toLocaleString()}</span>
          </button>
        ))}
      </div>
      <p className="text-sm text-muted tabular-nums">{words}</p>
      <div
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={ran}
        aria-valuemax={rows.length}
        aria-valuetext={words}
        className="flex h-1.5 w-48 overflow-hidden rounded-full bg-line"
      >
        {tally.map(({ state, amount }) => (
          <div
            key={state}
            style={{ flexGrow: amount }}
            className={clsx(
              "bg-current transition-[flex-grow]",
              toneClass(ROW_STATES[state]),
              state === "queued" && "opacity-0",
              state === "running" && "opacity-40",
            )}
          />
        ))}
      </div>
    </div>
  );
}
