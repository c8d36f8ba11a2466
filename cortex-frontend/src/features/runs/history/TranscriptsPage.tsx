import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useDebounce } from "use-debounce";
import { Link } from "wouter";
import { allCanvases } from "@/features/drawing/saving/queries";
import { useInWorkspace, useOrgId } from "@/features/workspaces/workspace";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { Execution } from "@/shared/api/types";
import { startOfDay } from "@/shared/format/days";
import { count, formatDuration, formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { batchPath, comparisonPath, runPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Dates, Filter, SearchBox } from "@/shared/ui/FilterControls";
import { focusAround } from "@/shared/ui/focus";
import { EmptyState } from "@/shared/ui/Placeholders";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { runLabel } from "../state/queries";
import { STORED_STATUSES, storedStatus } from "../state/statuses";
import { RunVisibility } from "../transcript/RunVisibility";
import { HistoryFrame, HistoryTable, LIVE_POLL_MS, RowLink, type Column } from "./HistoryFrame";

const TYPING_MS = 250;
const PREVIEW_CHARS = 300;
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
  { title: "Input and answer", cell: (run) => <Gist run={run} /> },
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
  const query = {
    org_id: orgId ?? "personal",
    q: (params.q && q) || undefined,
    subject: (params.subject && subject) || undefined,
    canvas_id: params.canvas || undefined,
    status: STATUSES.find(({ value }) => value === params.status)?.value,
    since: startOfDay(params.from),
    until: startOfDay(params.to, 1),
  };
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
        columns={COLUMNS.filter((column) => orgId || column !== STARTER)}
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

function Gist({ run }: { run: Execution }) {
  const tag = "shrink-0 rounded-full border px-1.5 text-xs";
  const inOrg = useOrgId() !== null;
  const failures = run.status === "failed" ? 0 : run.failures?.length;
  return (
    <>
      <div className="flex items-center gap-2">
        <RowLink href={runPath(run.id)}>{runLabel(run) || run.input_preview || "No input"}</RowLink>
        {run.batch_id && (
          <Link href={batchPath(run.batch_id)} className={`${tag} relative hover:bg-wash`}>
            Batch
          </Link>
        )}
        {run.comparison_id && (
          <Link
            href={comparisonPath(run.comparison_id)}
            className={`${tag} relative hover:bg-wash`}
          >
            Comparison
          </Link>
        )}
        {inOrg && !run.org_id && <RunVisibility run={run} />}
        {run.retry_of && <span className={tag}>Retry</span>}
        {!run.shared_memory && <span className={tag}>Memory off</span>}
        {failures ? (
          <span className={`${tag} text-error`}>{count(failures, "step")} failed</span>
        ) : null}
      </div>
      <p className="truncate text-sm">
        {(run.error || run.output)?.slice(0, PREVIEW_CHARS) ||
          (run.summary ? "No answer" : "No answer yet")}
      </p>
    </>
  );
}
