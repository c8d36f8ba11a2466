import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useState } from "react";
import { useDebounce } from "use-debounce";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { useFileDrop } from "@/features/files/useFileDrop";
import { isViewer } from "@/features/workspaces/roles";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { chooseWorkspace, useInWorkspace } from "@/features/workspaces/workspace";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { ShowsCheckboxes } from "@/shared/ui/Checkbox";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { ConflictInbox } from "../conflicts/ConflictInbox";
import { addDocuments } from "../documents/additions";
import { DocumentsView } from "../documents/DocumentsView";
import { DropHint } from "../documents/DropHint";
import { ShowsLineage } from "../facts/MemoryLink";
import { FilterBar } from "../filters/FilterBar";
import { toQuery } from "../filters/filters";
import { MemoryPanel } from "../lineage/MemoryPanel";
import { BulkBar } from "../list/BulkBar";
import { MemoryTable } from "../list/MemoryTable";
import { useSelection } from "../list/selection";
import { MessagesView } from "../messages/MessagesView";
import { LearningNotice } from "../pools/LearningNotice";
import { allPools } from "../pools/queries";
import { QuestionView } from "../question/QuestionView";
import { SubjectView } from "../subjects/SubjectView";
import { NoMemories } from "./NoMemories";
import { PoolDialogs, type PoolTask } from "./PoolDialogs";
import { PoolHeader } from "./PoolHeader";
import { PoolPicker } from "./PoolPicker";
import { ReviewNotice } from "./ReviewNotice";
import { currentView, ViewTabs } from "./ViewTabs";

const GraphView = lazy(() => import("../graph/GraphView"));
const Proposals = lazy(() => import("../proposals/Proposals"));

const TYPING_MS = 250;

export default function DashboardPage() {
  const { params, change } = useAddress();
  const canvasId = useCanvas((canvas) => canvas.id);
  const {
    data: pools,
    error,
    refetch,
    isFetching,
  } = useQuery({ ...allPools, refetchOnMount: "always" });
  const listed = useInWorkspace(pools);
  const found = params.pool
    ? pools?.find(({ id }) => id === params.pool)
    : listed?.find(({ id }) => id === canvasId);
  // A pool that is not in the list may be newer than the list.
  const waiting = !pools || (!found && isFetching);
  const pool = found ?? (params.pool || waiting ? undefined : listed?.[0]);

  // The address names the pool, so that a reload or a copy of it shows the same one.
  useEffect(() => {
    if (pool && !params.pool) change({ pool: pool.id }, { replace: true });
  });
  const home = pool?.org_id;
  useEffect(() => {
    if (home !== undefined) chooseWorkspace(home);
  }, [home]);

  return (
    <ShowsLineage value>
      <title>{`${pool ? `${pool.name} · ` : ""}Memory · Cortex`}</title>
      <div className="flex min-h-0 flex-1 max-md:flex-col">
        {listed && <PoolPicker pools={listed} current={pool} />}
        <main className="relative flex min-h-0 min-w-0 flex-1">
          {pool ? (
            <PoolView key={`${pool.id}:${params.private}`} pool={pool} />
          ) : (
            <div className="relative flex flex-1">
              <h1 className="sr-only">Memory</h1>
              {error ? (
                <Failure title="Your pools didn’t load" error={error} retry={refetch} />
              ) : waiting ? (
                <Loading />
              ) : params.pool ? (
                <EmptyState title="No such pool">
                  It was deleted, or it belongs to someone else. Choose another.
                </EmptyState>
              ) : (
                <EmptyState title="No pools yet">
                  Every canvas has a pool of its own. Open a canvas, or create a named pool.
                </EmptyState>
              )}
            </div>
          )}
        </main>
      </div>
    </ShowsLineage>
  );
}

function PoolView({ pool }: { pool: Pool }) {
  const { params, change } = useAddress();
  const [task, setTask] = useState<PoolTask>();
  const [search] = useDebounce(params.q, TYPING_MS);
  const query = toQuery(pool.id, { ...params, q: params.q && search });
  const selection = useSelection(JSON.stringify(query));
  const view = currentView(pool, params);
  const empty = <NoMemories pool={pool} onTask={setTask} />;
  const drop = useFileDrop((files) => {
    addDocuments(pool.id, files, params.subject);
    if (view !== "documents") change({ view: "documents" });
  });

  return (
    <>
      <div
        tabIndex={-1}
        className="toast-corner @container relative flex min-w-0 flex-1 flex-col bg-card outline-none"
        {...(!isViewer(pool) && !params.private && drop.handlers)}
      >
        {drop.over && <DropHint subject={params.subject} />}
        {/* On a phone the controls leave little room, so they scroll away. */}
        <div className="flex min-h-0 flex-1 flex-col max-sm:overflow-y-auto">
          <PoolHeader pool={pool} onTask={setTask} />
          <div className="grid shrink-0 grid-cols-1 gap-2 px-6 pt-2 pb-1 empty:hidden">
            <LearningNotice pool={pool} />
            <ReviewNotice pool={pool} />
          </div>
          <ViewTabs pool={pool} />
          {view === "conflicts" ? (
            <ConflictInbox pool={pool} />
          ) : view === "messages" ? (
            <MessagesView pool={pool} />
          ) : view === "documents" ? (
            <DocumentsView pool={pool} onAdd={() => setTask("documents")} />
          ) : view === "question" ? (
            <QuestionView pool={pool} />
          ) : view === "subject" && params.subject ? (
            <SubjectView key={params.subject} pool={pool} subject={params.subject} />
          ) : view === "proposals" ? (
            <Suspense fallback={<Loading />}>
              <Proposals pool={pool} />
            </Suspense>
          ) : (
            <>
              <FilterBar query={query} />
              <UnlessViewer of={pool}>
                <BulkBar query={query} selection={selection} />
              </UnlessViewer>
              <Suspense fallback={<Loading />}>
                <ShowsCheckboxes value={!isViewer(pool)}>
                  {view === "list" && (
                    <MemoryTable query={query} selection={selection} empty={empty} />
                  )}
                </ShowsCheckboxes>
                {view === "graph" && (
                  <GraphView query={query} selection={selection} empty={empty} />
                )}
              </Suspense>
            </>
          )}
        </div>
      </div>
      <MemoryPanel onChanged={(memory) => selection.set([memory], false)} />
      {task && <PoolDialogs task={task} pool={pool} onClose={() => setTask(undefined)} />}
    </>
  );
}
