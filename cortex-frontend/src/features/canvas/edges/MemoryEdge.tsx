import { BaseEdge, type EdgeProps } from "@xyflow/react";
import { clsx } from "clsx";
import type { CSSProperties } from "react";
import { ACCESS_LABELS, labelId, type FlowEdge } from "@/features/drawing/graph/flow";
import { useNodeName } from "@/features/drawing/store/canvasStore";
import { useRun } from "@/features/runs/live/runStore";
import type { EdgeOf } from "@/shared/api/types";
import { useReducedMotion } from "@/shared/ui/useReducedMotion";
import { EdgeLabel } from "./EdgeLabel";
import { routeToPool, useRect } from "./geometry";

export function MemoryEdge({ id, source, target, data }: EdgeProps<FlowEdge<EdgeOf<"memory">>>) {
  const route = routeToPool(useRect(source), useRect(target));
  const agent = useNodeName(source);
  const shared = useRun((run) => run.sharedMemory);
  const colour = shared ? "text-memory" : "text-muted";
  const note = noteOn(data.spec);

  return (
    <g className={clsx(colour, !shared && "opacity-50")}>
      <title id={labelId(id)}>{`Memory access for ${agent}`}</title>
      <BaseEdge path={route.path} interactionWidth={30} strokeDasharray="5 5" />
      <circle cx={route.endX} cy={route.endY} r={4} fill="currentColor" />
      <Pulse agentId={source} path={route.path} />
      {note && (
        <EdgeLabel route={route}>
          <span
            className={clsx(
              "block rounded-full border border-current/30 bg-card px-2 py-px",
              colour,
            )}
          >
            {note}
          </span>
        </EdgeLabel>
      )}
    </g>
  );
}

/** The edge's label, which is empty for plain read and write access. */
function noteOn({ access = "read_write", after_writers }: EdgeOf<"memory">): string {
  const notes = [
    access !== "read_write" && ACCESS_LABELS[access],
    after_writers && "After writers",
  ];
  return notes.filter(Boolean).join(" · ");
}

function Pulse({ agentId, path }: { agentId: string; path: string }) {
  const pulse = useRun((run) => run.nodes.get(agentId)?.pulse);
  const reducedMotion = useReducedMotion();
  if (!pulse) return null;
  if (reducedMotion)
    return <path d={path} fill="none" stroke="currentColor" strokeWidth={6} opacity={0.25} />;

  // The path runs from agent to pool, and a rising dash offset moves dots backwards along it.
  const style = { "--travel": pulse.toward === "agent" ? 200 : -200 } as CSSProperties;
  return <path key={pulse.seq} d={path} pathLength={100} className="edge-pulse" style={style} />;
}
