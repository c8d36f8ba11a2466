import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import { poolIdOf, useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { openConflictPanel } from "@/features/memory/conflicts/canvasConflicts";
import { AddMemory } from "@/features/memory/facts/AddMemory";
import { MemoryList } from "@/features/memory/facts/MemoryList";
import { useHasMessages } from "@/features/memory/messages/queries";
import { LearningNotice } from "@/features/memory/pools/LearningNotice";
import { poolMemories, usePool } from "@/features/memory/pools/queries";
import { requestRun } from "@/features/runs/live/canvasRuns";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { NodeOf } from "@/shared/api/types";
import { dashboardPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { Section } from "@/shared/ui/SidePanel";

export function PoolContents({ spec }: { spec: NodeOf<"memory"> }) {
  const poolId = useCanvas((canvas) => poolIdOf(canvas, spec));
  const overview = usePool(poolId);
  const viewOnly = useViewOnly();
  const [adding, setAdding] = useState(false);
  const [typed, setTyped] = useState("");
  const [search] = useDebounce(typed.trim(), 250);
  const pool = useInfiniteQuery(poolMemories(poolId, search));
  const memories = pool.data?.pages.flatMap((page) => page.items) ?? [];
  const empty = pool.isSuccess && memories.length === 0;
  const hasMessages = useHasMessages({ pool_id: poolId }, empty);

  return (
    <Section
      title={search ? "Best matches" : "Newest first"}
      aside={
        <UnlessViewer of={overview}>
          <Button variant="quiet" className="h-7 text-sm" onClick={() => setAdding(true)}>
            <Plus className="size-3.5" /> Add memory
          </Button>
        </UnlessViewer>
      }
    >
      {overview && <LearningNotice narrow pool={overview} />}
      {overview && overview.learning_pending > 0 && !overview.learning_error && (
        <Notice>Still learning. Facts appear here as they arrive.</Notice>
      )}
      {adding && (
        <div className="animate-appear rounded-xl border p-3">
          <AddMemory
            poolId={poolId}
            onConflict={openConflictPanel}
            onDone={() => setAdding(false)}
          />
        </div>
      )}
      <input
        type="search"
        aria-label="Search memories"
        placeholder="Search by meaning or keyword"
        className="control"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {pool.isPending && <Loading />}
      {pool.error && (
        <Failure title="The pool didn’t load" error={pool.error} retry={pool.refetch} />
      )}
      {empty && search && (
        <EmptyState
          title="No matches"
          action={<Button onClick={() => setTyped("")}>Clear search</Button>}
        >
          No fact in this pool matches.
        </EmptyState>
      )}
      {empty && !search && hasMessages && (
        <EmptyState
          title="Messages, but no facts yet"
          action={
            <ButtonLink href={dashboardPath({ pool: poolId, view: "messages" })}>
              See the messages
            </ButtonLink>
          }
        >
          What was said is kept word for word.
        </EmptyState>
      )}
      {empty && !search && hasMessages === false && (
        <EmptyState
          title={overview?.documents ? "No facts yet" : "Nothing remembered yet"}
          action={!viewOnly && <Button onClick={() => requestRun()}>Run the pipeline</Button>}
        >
          Agents save facts here as they work.
        </EmptyState>
      )}
      <MemoryList memories={memories} />
      <ShowMore of={pool} />
    </Section>
  );
}
