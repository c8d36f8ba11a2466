import { BaseEdge, type EdgeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { exitsOf } from "@/features/drawing/graph/cases";
import { labelId, type FlowEdge } from "@/features/drawing/graph/flow";
import { CASE_ROWS } from "@/features/drawing/graph/kinds";
import { findNode, useCanvas, useNodeName } from "@/features/drawing/store/canvasStore";
import { useRun } from "@/features/runs/live/runStore";
import { EdgeLabel } from "./EdgeLabel";
import { messagePath } from "./geometry";

const ARROW = 6;

export function MessageEdge(props: EdgeProps<FlowEdge>) {
  const { id, source, target, targetX, targetY, selected, data } = props;
  const from = useNodeName(source);
  const to = useNodeName(target);
  const label = data.spec.kind === "message" ? data.spec.case : undefined;
  const rowsUp = useCanvas((canvas) =>
    label ? Math.max(0, exitsOf(findNode(canvas, source)).reverse().indexOf(label)) : 0,
  );
  const fate = useRun(({ nodes }) => {
    const run = nodes.get(source);
    if (run?.case !== undefined) return run.case === label ? "taken" : "not taken";
    return run?.status === "skipped" || run?.status === "rejected" ? "not taken" : undefined;
  });

  const sourceY = props.sourceY - rowsUp * CASE_ROWS.height;
  const route = messagePath({ ...props, sourceY, targetX: targetX - ARROW });
  const name = [`Message from ${from} to ${to}`, label && `case ${label}`, fate];

  return (
    <g className={selected ? "text-text" : fate === "taken" ? "text-success" : "text-edge"}>
      <title id={labelId(id)}>{name.filter(Boolean).join(", ")}</title>
      <BaseEdge path={route.path} strokeDasharray={fate === "not taken" ? "2 5" : undefined} />
      <path d={`M${targetX} ${targetY}l-8 -4.5v9z`} fill="currentColor" />
      {label && (
        <EdgeLabel route={route}>
          <span
            aria-hidden
            className={clsx(
              "block max-w-24 truncate rounded-full border bg-card px-1.5",
              fate === "taken" ? "border-success text-success" : "text-muted",
            )}
          >
            {label}
          </span>
        </EdgeLabel>
      )}
    </g>
  );
}
