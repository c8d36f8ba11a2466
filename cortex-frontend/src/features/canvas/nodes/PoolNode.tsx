import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { NodeProps } from "@xyflow/react";
import { FileText, FileUp, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { select } from "@/features/drawing/editing/edits";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { poolIdOf, useCanvas } from "@/features/drawing/store/canvasStore";
import { useFileDrop } from "@/features/files/useFileDrop";
import { openConflictPanel } from "@/features/memory/conflicts/canvasConflicts";
import { addDocuments, isUnderWay, useAdditionsTo } from "@/features/memory/documents/additions";
import { AdditionProgress } from "@/features/memory/documents/AdditionStatus";
import { useHasMessages } from "@/features/memory/messages/queries";
import { openConflicts, poolMemories, usePool } from "@/features/memory/pools/queries";
import { useRun } from "@/features/runs/live/runStore";
import { isViewer } from "@/features/workspaces/roles";
import { isMissing } from "@/shared/api/client";
import type { NodeOf, Pool } from "@/shared/api/types";
import { count, countHoldings } from "@/shared/format/format";
import { DocumentsOnCard } from "./DocumentsOnCard";
import { FooterItem } from "./NodeCard";
import { MEMORIES_ON_CARD, PoolCard } from "./PoolCard";

function footnote(total: number, pool?: Pool) {
  if (pool?.learning_error)
    return <span className="font-medium text-error">Learning is held up</span>;
  if (pool?.learning_pending) return `Learning, ${pool.learning_pending.toLocaleString()} to go`;
  if (pool?.kind === "named") return `Named pool: ${pool.name}`;
  if (total > MEMORIES_ON_CARD) return `and ${(total - MEMORIES_ON_CARD).toLocaleString()} more`;
  return "Shared by the agents connected to it";
}

export const PoolNode = memo(function PoolNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"memory">>>) {
  const poolId = useCanvas((canvas) => poolIdOf(canvas, spec));
  const shared = useRun((run) => run.sharedMemory);
  const { data, error } = useInfiniteQuery(poolMemories(poolId));
  const conflicts = useQuery(openConflicts(poolId)).data?.items.length ?? 0;
  const pool = usePool(poolId);
  const page = isMissing(error) ? undefined : data?.pages[0];
  const hasMessages = useHasMessages({ pool_id: poolId }, page?.total === 0);
  const documents = pool?.documents ?? 0;
  const additions = useAdditionsTo(poolId);
  const notAdded = additions.filter(({ state }) => state === "refused").length;
  const { over, handlers } = useFileDrop((files) => {
    select(spec.id); // Its inspector says what becomes of each file.
    addDocuments(poolId, files);
  });
  const atRest = !over && !additions.some(isUnderWay);
  const memories = page?.items.slice(0, MEMORIES_ON_CARD) ?? [];

  return (
    <PoolCard
      spec={spec}
      memories={atRest ? memories : []}
      over={over}
      {...(!isViewer(pool) && handlers)}
      badge={
        <span className="text-sm font-medium text-memory">
          {page && countHoldings({ memories: page.total, documents: page.total ? 0 : documents })}
        </span>
      }
      footer={
        <>
          <span className="min-w-0 flex-1 truncate">
            {shared ? page && footnote(page.total, pool) : "Off: agents can’t read or write here"}
          </span>
          {notAdded > 0 ? (
            <span className="font-medium text-error">{count(notAdded, "file")} not added</span>
          ) : (
            documents > 0 &&
            memories.length > 0 && (
              <FooterItem icon={<FileText />} className="shrink-0">
                {count(documents, "document")}
              </FooterItem>
            )
          )}
          {conflicts > 0 && (
            <button
              className="nodrag flex items-center gap-1 rounded font-medium text-error hover:underline"
              onClick={(event) => {
                event.stopPropagation();
                openConflictPanel();
              }}
            >
              <TriangleAlert className="size-3.5" /> {count(conflicts, "conflict")}
            </button>
          )}
        </>
      }
    >
      {error && !page && (
        <p className="text-error">
          {isMissing(error) ? "This pool no longer exists. Choose another." : error.message}
        </p>
      )}
      {!atRest && (
        <div className="grid h-27 grid-cols-1 content-center px-3">
          {over ? (
            <p className="flex items-center justify-center gap-1.5 font-medium">
              <FileUp /> Drop to add as documents
            </p>
          ) : (
            <AdditionProgress additions={additions} />
          )}
        </div>
      )}
      {atRest && page && documents > 0 && memories.length < MEMORIES_ON_CARD && (
        <DocumentsOnCard poolId={poolId} memories={memories.length} />
      )}
      {atRest && page?.total === 0 && documents === 0 && (
        <p className="grid h-27 place-items-center px-6 text-center text-muted">
          {hasMessages
            ? "No facts yet. What was said is kept word for word."
            : "Nothing remembered yet. Run the pipeline, or drop documents here."}
        </p>
      )}
    </PoolCard>
  );
});
