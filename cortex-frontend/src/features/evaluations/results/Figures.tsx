import { clsx } from "clsx";
import type { Evaluation } from "@/shared/api/types";
import { count, formatDuration, formatMoney } from "@/shared/format/format";
import { outOf } from "./wording";

type Reading = (evaluation: Evaluation) => string;

/** Rounded down, so that 100% means every case. */
const score: Reading = ({ passed, cases }) => `${Math.floor((passed * 100) / cases)}%`;
const tokens: Reading = (it) => count(it.tokens, "token");

/** Score, time and cost: of one evaluation, or from an earlier one to it. */
export function Figures({ before, after }: { before?: Evaluation; after: Evaluation }) {
  const areFinal = before && !before.running && !after.running;
  const gain = areFinal ? after.passed / after.cases - before.passed / before.cases : 0;
  const isPriced = after.cost_usd !== null && before?.cost_usd !== null;
  const both = (read: Reading) => (before ? `${read(before)} → ${read(after)}` : read(after));

  const figure = (name: string, read: Reading, note: string, tone?: string) => (
    <div
      role="group"
      aria-label={name}
      className="rounded-xl border bg-card px-4 py-3 tabular-nums shadow-card"
    >
      <p className="text-sm text-muted">{name}</p>
      <p className="text-2xl font-semibold tracking-tight">
        {before && <span className="font-normal text-muted">{read(before)} → </span>}
        <span className={tone}>{read(after)}</span>
      </p>
      <p className="text-sm text-muted">{note}</p>
    </div>
  );

  return (
    <div className="grid grid-cols-1 gap-3 @xl:grid-cols-3">
      {figure(
        "Score",
        score,
        `${both((it) => outOf(it.passed, it.cases))} passed`,
        clsx(gain < 0 && "text-error", gain > 0 && "text-success"),
      )}
      {figure(
        "Time",
        (it) => formatDuration(it.duration_ms),
        `${both((it) => formatDuration(it.duration_ms / Math.max(1, it.cases - it.running)))} a case`,
      )}
      {isPriced
        ? figure("Cost", (it) => formatMoney(it.cost_usd ?? 0), both(tokens))
        : figure("Cost", tokens, "A model’s price is unknown")}
    </div>
  );
}
