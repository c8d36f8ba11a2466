import { useInfiniteQuery } from "@tanstack/react-query";
import {
  HistoryFrame,
  HistoryTable,
  LIVE_POLL_MS,
  RowLink,
  type Column,
} from "@/features/runs/history/HistoryFrame";
import { STORED_STATUSES } from "@/features/runs/state/statuses";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { Batch } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { batchPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { EmptyState } from "@/shared/ui/Placeholders";
import { StatusLabel } from "@/shared/ui/StatusLabel";

const COLUMNS: Column<Batch>[] = [
  { title: "Batch", cell: ({ id, name }) => <RowLink href={batchPath(id)}>{name}</RowLink> },
  { title: "Canvas", style: "@max-2xl:hidden", cell: (batch) => batch.canvas_name },
  {
    title: "Runs",
    style: "w-2/5",
    cell: ({ counts }) => (
      <div className="flex flex-wrap gap-x-3.5">
        {Object.entries(STORED_STATUSES).map(
          ([key, status]) =>
            counts[key] && (
              <StatusLabel
                key={key}
                status={{
                  ...status,
                  word: `${counts[key].toLocaleString()} ${status.word.toLowerCase()}`,
                }}
              />
            ),
        )}
      </div>
    ),
  },
  {
    title: "Started",
    style: "w-52 text-right tabular-nums @max-xl:hidden",
    cell: (batch) => formatMoment(batch.created_at),
  },
];

export default function BatchesPage() {
  const pages = useInfiniteQuery({
    queryKey: ["memory", "batches"],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/api/batches", { params: { query: { cursor } } })),
    ...BY_CURSOR,
    staleTime: 0,
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some(({ counts }) => counts.queued || counts.running)
        ? LIVE_POLL_MS
        : false,
  });
  return (
    <HistoryFrame>
      <HistoryTable
        label="Batches"
        pages={pages}
        columns={COLUMNS}
        empty={
          <EmptyState
            title="No batches yet"
            action={
              <ButtonLink variant="primary" href="/">
                Open my canvas
              </ButtonLink>
            }
          >
            Choose Batch, beside Run, to run a canvas once for each of many files or rows.
          </EmptyState>
        }
      />
    </HistoryFrame>
  );
}
