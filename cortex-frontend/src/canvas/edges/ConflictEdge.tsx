import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { useRun } from "@/execution/runStore";
import { openConflictPanel } from "@/memory/conflicts";
import { isPrivate } from "@/memory/scopes";
import { firstOfKind, useCanvas } from "../canvasStore";
import { PORTS } from "../flow";
import { EdgeLabel } from "./EdgeLabel";
import { routeToPool, useRect } from "./geometry";

const BESIDE_MEMORY_EDGE = 96;

/** An edge from each agent whose write opened a conflict in this run. They are never saved. */
export function useConflictEdges(): Edge[] {
  const conflicts = useRun((run) => run.conflicts);
  const poolId = useCanvas((canvas) => firstOfKind(canvas, "memory")?.id);

  return useMemo(() => {
    if (!poolId) return [];
    const inPool = conflicts.filter(({ conflict }) => !isPrivate(conflict.b));
    return [...new Set(inPool.map((event) => event.node_id))].map((agentId) => ({
      id: `conflict:${agentId}`,
      type: "conflict",
      source: agentId,
      sourceHandle: PORTS.memory,
      target: poolId,
      targetHandle: PORTS.pool,
      ariaLabel: "Conflict with the pool",
      selectable: false,
      deletable: false,
      focusable: false,
    }));
  }, [conflicts, poolId]);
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
