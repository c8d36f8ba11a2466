import { useInfiniteQuery } from "@tanstack/react-query";
import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { memo } from "react";
import { useRun } from "@/execution/runStore";
import { openConflictPanel, useConflicts } from "@/memory/conflicts";
import { poolMemories } from "@/memory/pool";
import { count } from "@/ui/format";
import { useCanvas } from "../canvasStore";
import type { FlowNode } from "../flow";
import { NodeCard } from "./NodeCard";

const SHOWN = 3;

export const PoolNode = memo(function PoolNode({ data: { spec } }: NodeProps<FlowNode>) {
  const poolId = useCanvas((canvas) => canvas.id);
  const shared = useRun((run) => run.sharedMemory);
  const { data, error } = useInfiniteQuery(poolMemories(poolId));
  const conflicts = useConflicts().length;
  const page = data?.pages[0];

  return (
    <NodeCard
      spec={spec}
      className={clsx(
        "rounded-2xl",
        shared ? "border-memory/70" : "border-dashed bg-canvas shadow-none grayscale",
      )}
      badge={
        <span className="text-sm font-medium text-memory">
          {page && count(page.total, "memory", "memories")}
        </span>
      }
      footer={
        <>
          <span className="flex-1">
            {!shared && "Off: agents can’t read or write here"}
            {shared &&
              page &&
              page.total > SHOWN &&
              `and ${(page.total - SHOWN).toLocaleString()} more`}
            {shared && page && page.total <= SHOWN && "Shared by the agents connected to it"}
          </span>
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
      {error && !page && <p className="text-error">{error.message}</p>}
      {page?.total === 0 && (
        <p className="grid h-27 place-items-center px-6 text-center text-muted">
          Nothing remembered yet. Run the pipeline, or select the pool to add a fact.
        </p>
      )}
      <ul className="grid grid-cols-1 gap-1.5">
        {page?.items.slice(0, SHOWN).map(({ id, text, disputed }) => (
          <li
            key={id}
            className={clsx(
              "animate-appear truncate rounded-lg px-2.5 py-1.5",
              disputed ? "bg-error/10" : "bg-memory/8",
              !shared && "text-muted",
            )}
          >
            {text}
          </li>
        ))}
      </ul>
    </NodeCard>
  );
});
