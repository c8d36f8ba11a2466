import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { useShallow } from "zustand/shallow";
import { PORTS } from "@/features/drawing/graph/flow";
import { poolAt, useCanvas } from "@/features/drawing/store/canvasStore";
import { openConflictPanel, useConflicts } from "@/features/memory/conflicts/canvasConflicts";
import { isPrivate } from "@/features/memory/pools/scopes";
import { useRun } from "@/features/runs/live/runStore";
import { EdgeLabel } from "./EdgeLabel";
import { routeToPool, useRect } from "./geometry";

const BESIDE_MEMORY_EDGE = 96;

/** A red edge beside each memory edge whose write in this run caused a conflict still open. */
export function useConflictEdges(): Edge[] {
  const events = useRun((run) => run.conflicts);
  const { conflicts } = useConflicts();
  const open = new Set(conflicts.map(({ id }) => id));
  const unsettled = events.filter(
    ({ conflict }) => open.has(conflict.id) && !isPrivate(conflict.b),
  );
  const disputed = useCanvas(
    useShallow((canvas) =>
      canvas.edges.filter(({ source, target }) =>
        unsettled.some(
          ({ path, conflict }) => path === source && conflict.b.pool_id === poolAt(canvas, target),
        ),
      ),
    ),
  );

  return useMemo(
    () =>
      disputed.map(({ id, source, target }) => ({
        id: `conflict:${id}`,
        type: "conflict",
        source,
        sourceHandle: PORTS.memory,
        target,
        targetHandle: PORTS.pool,
        ariaLabel: "Conflict with the pool",
        selectable: false,
        deletable: false,
        focusable: false,
      })),
    [disputed],
  );
}

export function ConflictEdge({ source, target }: EdgeProps) {
  const agent = useRect(source);
  const pool = useRect(target);
  const towardPool = agent.x + agent.width / 2 < pool.x + pool.width / 2 ? 1 : -1;
  const route = routeToPool(agent, pool, towardPool * BESIDE_MEMORY_EDGE);

  return (
    <g className="text-error">
      <BaseEdge path={route.path} style={{ strokeWidth: 2 }} />
      <circle cx={route.endX} cy={route.endY} r={4} fill="currentColor" />
      <EdgeLabel route={route}>
        <button
          aria-label="Show conflict"
          title="Show conflict"
          onClick={openConflictPanel}
          className="nopan pointer-events-auto grid size-6 place-items-center rounded-full bg-error text-card"
        >
          <TriangleAlert className="size-3.5" />
        </button>
      </EdgeLabel>
    </g>
  );
}
