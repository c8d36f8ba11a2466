import { useInfiniteQuery } from "@tanstack/react-query";
import { HistoryTable, RowLink, type Column } from "@/features/runs/history/HistoryFrame";
import type { Evaluation } from "@/shared/api/types";
import { formatCompact, formatDuration, formatMoment, formatMoney } from "@/shared/format/format";
import { evaluationPath } from "@/shared/navigation/paths";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { historyOf } from "../results/queries";
import { describeVariant, statusOf } from "../results/wording";

const FIGURE = "w-28 text-right tabular-nums @max-3xl:hidden";

const COLUMNS: Column<Evaluation>[] = [
  { title: "Cases", cell: ({ id, name }) => <RowLink href={evaluationPath(id)}>{name}</RowLink> },
  { title: "Run on", style: "@max-lg:hidden", cell: describeVariant },
  { title: "Result", style: "w-44", cell: (it) => <StatusLabel status={statusOf(it)} /> },
  { title: "Time", style: FIGURE, cell: (it) => formatDuration(it.duration_ms) },
  {
    title: "Cost",
    style: FIGURE,
    cell: ({ cost_usd, tokens }) =>
      cost_usd === null ? `${formatCompact(tokens)} tokens` : formatMoney(cost_usd),
  },
  {
    title: "Started",
    style: "w-52 text-right tabular-nums @max-2xl:hidden",
    cell: (it) => <span title={`By ${it.started_by}`}>{formatMoment(it.created_at)}</span>,
  },
];

/** A canvas's evaluations and replays. */
export function History({ canvasId }: { canvasId: string }) {
  const pages = useInfiniteQuery(historyOf(canvasId));
  if (pages.data?.pages[0]?.items.length === 0) return null;
  return (
    <section aria-label="History" className="grid grid-cols-1 gap-2">
      <h2 className="text-lg font-semibold">History</h2>
      <div className="overflow-hidden rounded-xl border bg-card shadow-card [&_tbody_tr:last-child]:border-0">
        <HistoryTable label="Evaluations" pages={pages} columns={COLUMNS} empty={null} />
      </div>
    </section>
  );
}
