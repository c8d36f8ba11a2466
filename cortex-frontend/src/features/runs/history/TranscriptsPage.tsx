import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useDebounce } from "use-debounce";
import { allCanvases } from "@/features/drawing/saving/queries";
import { useInWorkspace, useOrgId } from "@/features/workspaces/workspace";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { Execution } from "@/shared/api/types";
import { startOfDay } from "@/shared/format/days";
import { formatDuration, formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Dates, Filter, SearchBox } from "@/shared/ui/FilterControls";
import { focusAround } from "@/shared/ui/focus";
import { EmptyState } from "@/shared/ui/Placeholders";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { STORED_STATUSES, storedStatus } from "../state/statuses";
import { HistoryFrame, HistoryTable, LIVE_POLL_MS, type Column } from "./HistoryFrame";
import { GIST, GroupedRows } from "./RunRows";

const TYPING_MS = 250;
const FILTERS = ["q", "canvas", "status", "subject", "from", "to"];
const STATUSES = Object.entries(STORED_STATUSES).map(([value, { word }]) => ({
  value: value as Execution["status"],
  label: word,
}));

const STARTER: Column<Execution> = {
  title: "Run by",
  style: "w-32 @max-3xl:hidden @[100rem]:w-48",
  cell: (run) => run.started_by,
};

const COLUMNS: Column<Execution>[] = [
  {
    title: "Status",
    style: "w-34",
    cell: (run) => <StatusLabel status={storedStatus(run)} />,
  },
  GIST,
  { title: "Canvas", style: "w-40 @max-2xl:hidden @[100rem]:w-56", cell: (run) => run.canvas_name },
  STARTER,
  { title: "Subject", style: "w-32 @max-4xl:hidden @[100rem]:w-56", cell: (run) => run.subject },
  {
    title: "Tokens",
    style: "w-20 text-right tabular-nums @max-5xl:hidden",
    cell: ({ summary }) => summary?.tokens.toLocaleString(),
  },
  {
    title: "Took",
    style: "w-22 text-right tabular-nums @max-5xl:hidden",
    cell: ({ summary }) => summary && formatDuration(summary.duration_ms),
  },
  {
    title: "Started",
    style: "w-48 text-right tabular-nums @max-xl:hidden",
    cell: (run) => formatMoment(run.created_at),
  },
];

export default function TranscriptsPage() {
  const { params, change } = useAddress();
  const orgId = useOrgId();
  const canvases = useInWorkspace(useQuery(allCanvases).data) ?? [];
  const [q] = useDebounce(params.q?.trim(), TYPING_MS);
  const [subject] = useDebounce(params.subject?.trim(), TYPING_MS);
  const filters = {
    org_id: orgId ?? "personal",
    q: (params.q && q) || undefined,
    subject: (params.subject && subject) || undefined,
    canvas_id: params.canvas || undefined,
    status: STATUSES.find(({ value }) => value === params.status)?.value,
    since: startOfDay(params.from),
    until: startOfDay(params.to, 1),
  };
  // These may match any turn, and a conversation's row shows only its latest.
  const grouped = !(filters.q || filters.status || filters.until);
  const query = { ...filters, latest_turns: grouped };
  const columns = COLUMNS.filter((column) => orgId || column !== STARTER);
  const pages = useInfiniteQuery({
    queryKey: ["memory", "runs", query],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/api/execution", { params: { query: { ...query, cursor } } })),
    ...BY_CURSOR,
    placeholderData: keepPreviousData,
    staleTime: 0,
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some((run) => !run.summary) ? LIVE_POLL_MS : false,
  });

  const filtered = FILTERS.some((name) => params[name]);
  function clear({ currentTarget }: { currentTarget: Element }) {
    focusAround(currentTarget);
    change(Object.fromEntries(FILTERS.map((name) => [name, null])));
  }

  return (
    <HistoryFrame>
      <div
        role="search"
        aria-label="Filters"
        className="flex shrink-0 flex-wrap items-center gap-2 border-b px-6 py-3"
      >
        <SearchBox label="Search runs" placeholder="Search inputs, answers and errors" />
        <Filter
          name="canvas"
          label="Canvas"
          unset="Any canvas"
          options={canvases.map(({ id, name }) => ({ value: id, label: name }))}
        />
        <Filter name="status" label="Status" unset="Any status" options={STATUSES} />
        <input
          aria-label="Subject"
          placeholder="Exact subject"
          maxLength={200}
          className="control h-8 w-36"
          value={params.subject ?? ""}
          onChange={({ target }) => change({ subject: target.value }, { replace: true })}
        />
        <Dates />
        {filtered && (
          <Button variant="quiet" onClick={clear}>
            Clear
          </Button>
        )}
      </div>
      <HistoryTable
        label="Runs"
        pages={pages}
        columns={columns}
        rows={
          grouped
            ? (run) => (
                <GroupedRows key={run.conversation_key ?? run.id} run={run} columns={columns} />
              )
            : undefined
        }
        empty={
          filtered ? (
            <EmptyState
              title="No run matches"
              action={<Button onClick={clear}>Clear filters</Button>}
            >
              A search looks for every word in a run’s input, answer, error, subject and canvas
              name.
            </EmptyState>
          ) : (
            <EmptyState
              title="No runs yet"
              action={
                <ButtonLink variant="primary" href="/">
                  Open my canvas
                </ButtonLink>
              }
            >
              Every run is kept here, with each agent’s prompt, memories and reply.
            </EmptyState>
          )
        }
      />
    </HistoryFrame>
  );
}
