import { useState } from "react";
import type { UsageRow } from "@/shared/api/types";
import { count, formatCompact, formatDate, formatMoney } from "@/shared/format/format";
import { Segmented } from "@/shared/ui/Segmented";
import { UsageTable } from "./UsageTable";

const MEASURES = {
  cost: {
    all: (row?: UsageRow) => row?.cost_usd ?? 0,
    memory: (row?: UsageRow) => row?.memory_cost_usd ?? 0,
    format: formatMoney,
  },
  tokens: {
    all: (row?: UsageRow) => row?.tokens ?? 0,
    memory: (row?: UsageRow) => row?.memory_tokens ?? 0,
    format: formatCompact,
  },
};

const shortDay = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});

/** The least round number that is no smaller, and whose half is round too. */
function roundedUp(amount: number) {
  const unit = 10 ** Math.floor(Math.log10(amount));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= amount) ?? 10);
}

function describeDay(day: string, row?: UsageRow) {
  if (!row) return `${formatDate(day)}: nothing used`;
  const cost = row.cost_usd === null ? "no price known" : formatMoney(row.cost_usd);
  return `${formatDate(day)}: ${count(row.tokens, "token")}, ${cost}`;
}

/** A bar for each of `days`. `rows` has only those on which something was used. */
export function DayChart({ days, rows }: { days: string[]; rows: UsageRow[] }) {
  const [wanted, setWanted] = useState<keyof typeof MEASURES>("cost");
  const [pointed, setPointed] = useState<string>();
  const hasCost = rows.some(({ cost_usd }) => cost_usd);
  const measure = hasCost ? wanted : "tokens";
  const { all, memory, format } = MEASURES[measure];
  const byDay = new Map(rows.map((row) => [row.key, row]));
  const most = Math.max(...rows.map(all));
  const top = roundedUp(most || 2);
  const marked = new Set([days[0], days[Math.floor((days.length - 1) / 2)], days.at(-1)]);

  return (
    <div className="grid grid-cols-1 gap-3 border-t pt-4">
      <div className="flex items-center justify-between">
        <h2 className="text-lg font-semibold">{hasCost ? "By day" : "Tokens by day"}</h2>
        {hasCost && (
          <Segmented
            label="Measure"
            options={["cost", "tokens"]}
            value={measure}
            onChange={setWanted}
          />
        )}
      </div>
      <div
        role="img"
        aria-label={`A bar chart of ${measure} over ${count(days.length, "day")}. The highest day has ${format(most)}. The table below gives each.`}
        className="mt-2 grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-xs whitespace-nowrap text-muted tabular-nums"
      >
        <div className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((amount) => (
            <span key={amount}>{format(amount)}</span>
          ))}
        </div>
        <div
          className="relative flex h-40 border-y border-b-edge"
          // A finger leaves as soon as it lifts, and its day should stay to be read.
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}
        >
          <span className="absolute inset-x-0 top-1/2 border-t" />
          {days.map((day) => {
            const row = byDay.get(day);
            return (
              <div
                key={day}
                onPointerEnter={() => setPointed(day)}
                className="relative flex min-w-0 flex-1 items-end justify-center hover:bg-text/5"
              >
                {all(row) > 0 && (
                  <div
                    style={{ height: `${(all(row) / top) * 100}%` }}
                    className="min-h-0.5 w-3/4 max-w-12 overflow-hidden rounded-t-xs bg-edge"
                  >
                    <div
                      style={{ height: `${(memory(row) / all(row)) * 100}%` }}
                      className="bg-memory"
                    />
                  </div>
                )}
              </div>
            );
          })}
        </div>
        <div className="col-start-2 flex justify-between only:*:mx-auto">
          {[...marked].map((day) => day && <span key={day}>{shortDay.format(new Date(day))}</span>)}
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-x-4 text-sm text-muted tabular-nums">
        <p className="flex items-center gap-1.5">
          <span className="size-2.5 rounded-xs bg-edge" /> Runs and the assistant
        </p>
        <p className="flex items-center gap-1.5">
          <span className="size-2.5 rounded-xs bg-memory" /> Memory work
        </p>
        <p className="min-h-4.5 text-text max-sm:basis-full sm:ml-auto">
          {pointed && days.includes(pointed) && describeDay(pointed, byDay.get(pointed))}
        </p>
      </div>
      <details>
        <summary className="w-fit rounded-xs text-sm text-muted">Show as a table</summary>
        <div className="mt-3">
          <UsageTable heading="Day" rows={rows} name={({ key }) => key && formatDate(key)} />
        </div>
      </details>
    </div>
  );
}
