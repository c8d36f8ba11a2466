import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, isMissing, unwrap } from "@/api/client";
import type { Execution } from "@/api/types";
import { canvasPath } from "@/canvas/requests";
import { Figures } from "@/execution/Figures";
import { NODE_STATUSES, RUN_STATUSES, StatusLabel } from "@/execution/statuses";
import { MemoryPanel } from "@/lineage/MemoryPanel";
import { ShowsLineage } from "@/memory/MemoryLink";
import { usePool } from "@/memory/queries";
import { TopBar } from "@/shell/TopBar";
import { CopyButton } from "@/ui/CopyButton";
import { formatMoment } from "@/ui/format";
import { EmptyState, Failure, Loading } from "@/ui/Placeholders";
import { Toaster } from "@/ui/Toaster";
import { LIVE_POLL_MS, RunMemory } from "./RunMemory";

const PREVIEW_CHARS = 500;
const STATUSES = { ...RUN_STATUSES, queued: RUN_STATUSES.starting, waiting: NODE_STATUSES.waiting };

export default function RunPage({ id }: { id: string }) {
  const {
    data: run,
    error,
    refetch,
  } = useQuery({
    // Under "memory", because erasing a subject deletes its runs.
    queryKey: ["memory", "run", id],
    queryFn: () =>
      unwrap(api.GET("/api/execution/{execution_id}", { params: { path: { execution_id: id } } })),
    refetchInterval: ({ state }) => (state.data?.summary === null ? LIVE_POLL_MS : false),
  });

  return (
    <ShowsLineage value>
      <title>Run · Cortex</title>
      <TopBar />
      <main className="flex min-h-0 flex-1">
        <div className="relative flex min-w-0 flex-1 flex-col">
          {(!run || isMissing(error)) && <h1 className="sr-only">Run</h1>}
          {isMissing(error) ? (
            <EmptyState title="No such run">
              It was deleted with its canvas or its subject, or it belongs to someone else.
            </EmptyState>
          ) : run ? (
            <Run run={run} />
          ) : error ? (
            <Failure title="This run didn’t load" error={error} retry={refetch} />
          ) : (
            <Loading />
          )}
          <Toaster />
        </div>
        <MemoryPanel />
      </main>
    </ShowsLineage>
  );
}

function Run({ run }: { run: Execution }) {
  const canvasName = usePool(run.canvas_id)?.name;
  const cut = [...run.input_preview].length >= PREVIEW_CHARS;
  return (
    <div className="@container relative flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-280 grid-cols-1 gap-6 px-6 py-6">
        <div className="grid gap-1">
          <Link
            href={canvasPath(run.canvas_id)}
            className="flex items-center gap-1 justify-self-start rounded font-medium text-muted hover:text-text"
          >
            <ArrowLeft className="size-3.5" /> {canvasName ?? "Its canvas"}
          </Link>
          <h1 className="text-2xl font-semibold tracking-tight">
            Run of {formatMoment(run.created_at)}
          </h1>
          <div className="flex flex-wrap items-center gap-x-3.5 text-sm text-muted">
            <StatusLabel status={STATUSES[run.status]} />
            {run.subject && <span>about {run.subject}</span>}
            {!run.shared_memory && <span>Shared memory off</span>}
            {run.summary && <Figures summary={run.summary} />}
          </div>
        </div>
        <div className="grid grid-cols-1 gap-4 @3xl:grid-cols-2">
          <Passage
            title="Input"
            text={run.input_preview + (cut ? "…" : "")}
            aside={
              cut && (
                <span className="pr-2.5 text-sm text-muted">
                  Its first {PREVIEW_CHARS} characters
                </span>
              )
            }
          >
            This run had no input.
          </Passage>
          <Passage
            title="Answer"
            text={run.output}
            aside={run.output && <CopyButton text={run.output} />}
          >
            {run.summary ? "No text reached an output node." : "The run is still going."}
          </Passage>
        </div>
        <RunMemory runId={run.id} ended={run.summary !== null} />
      </div>
    </div>
  );
}

interface PassageProps {
  title: string;
  text: string | null;
  aside: ReactNode;
  /** Shown when there is no text. */
  children: ReactNode;
}

function Passage({ title, text, aside, children }: PassageProps) {
  return (
    <section aria-label={title} className="rounded-xl border bg-card shadow-card">
      <div className="flex h-10 items-center justify-between pr-1.5 pl-4">
        <h2 className="text-sm font-medium text-muted">{title}</h2>
        {aside}
      </div>
      <p
        tabIndex={0}
        className={clsx(
          "max-h-80 overflow-y-auto px-4 pb-4 text-lg whitespace-pre-wrap -outline-offset-2",
          !text && "text-muted",
        )}
      >
        {text || children}
      </p>
    </section>
  );
}
