import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import type { NodeOf } from "@/api/types";
import { poolIdOf, useCanvas, useViewOnly } from "@/canvas/canvasStore";
import { openConflictPanel } from "@/conflicts/onCanvas";
import { requestRun } from "@/execution/requestRun";
import { AddMemory } from "@/memory/AddMemory";
import { MemoryList } from "@/memory/MemoryList";
import { poolMemories, usePool } from "@/memory/queries";
import { UnlessViewer } from "@/teams/UnlessViewer";
import { Button } from "@/ui/Button";
import { EmptyState, Failure, Loading } from "@/ui/Placeholders";
import { ShowMore } from "@/ui/ShowMore";
import { Section } from "@/ui/SidePanel";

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
          Nothing in this pool matches.
        </EmptyState>
      )}
      {empty && !search && (
        <EmptyState
          title="Nothing remembered yet"
          action={!viewOnly && <Button onClick={requestRun}>Run the pipeline</Button>}
        >
          Agents save facts here as they work.
        </EmptyState>
      )}
      <MemoryList memories={memories} />
      <ShowMore of={pool} />
    </Section>
  );
}
