import { BaseEdge, type EdgeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { exitsOf } from "@/features/drawing/graph/cases";
import { ERROR, hasErrorPort } from "@/features/drawing/graph/errorEdges";
import { labelId, type FlowEdge } from "@/features/drawing/graph/flow";
import { CASE_ROWS, FOOTER_HEIGHT, sizeOf } from "@/features/drawing/graph/kinds";
import { findNode, useCanvas, useNodeName } from "@/features/drawing/store/canvasStore";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeRun } from "@/features/runs/state/applyEvent";
import type { GraphNode } from "@/shared/api/types";
import { EdgeLabel } from "./EdgeLabel";
import { messagePath } from "./geometry";

const ARROW = 6;

/** Every edge is attached to the usual output. This is how far below that its own port lies. */
function portOffset(node: GraphNode, label: string, onError: boolean): number {
  if (!onError) return -Math.max(0, exitsOf(node).reverse().indexOf(label)) * CASE_ROWS.height;
  return node.kind === "branch"
    ? (CASE_ROWS.height + FOOTER_HEIGHT) / 2
    : (sizeOf(node).height - FOOTER_HEIGHT) / 2;
}

function fateOf(run: NodeRun | undefined, label: string | undefined, onError: boolean) {
  if (run?.status === "fellBack") return onError ? "taken" : "not taken";
  if (run?.status === "skipped" || run?.status === "rejected") return "not taken";
  if (onError) return run?.status === "done" ? "not taken" : undefined;
  if (run?.case !== undefined) return run.case === label ? "taken" : "not taken";
}

export function MessageEdge(props: EdgeProps<FlowEdge>) {
  const { id, source, target, targetX, targetY, selected, data } = props;
  const from = useNodeName(source);
  const to = useNodeName(target);
  const label = (data.spec.kind === "message" && data.spec.case) || undefined;
  const onError = useCanvas((canvas) => label === ERROR && hasErrorPort(findNode(canvas, source)));
  const offset = useCanvas((canvas) => {
    const sender = label && findNode(canvas, source);
    return sender ? portOffset(sender, label, onError) : 0;
  });
  const fate = useRun(({ nodes }) => fateOf(nodes.get(source), label, onError));

  const sourceY = props.sourceY + offset;
  const route = messagePath({ ...props, sourceY, targetX: targetX - ARROW });
  const name = [`Message from ${from} to ${to}`, onError ? "on error" : label && `case ${label}`];
  const colour =
    onError && fate !== "not taken" ? "text-error" : fate === "taken" && "text-success";
  const dashes = fate === "not taken" ? "2 5" : onError && !fate ? "9 4" : undefined;

  return (
    <g className={selected ? "text-text" : colour || "text-edge"}>
      <title id={labelId(id)}>{[...name, fate].filter(Boolean).join(", ")}</title>
      <BaseEdge path={route.path} strokeDasharray={dashes} />
      <path d={`M${targetX} ${targetY}l-8 -4.5v9z`} fill="currentColor" />
      {label && (
        <EdgeLabel route={route}>
          <span
            aria-hidden
            className={clsx(
              "block max-w-24 truncate rounded-full border bg-card px-1.5",
              colour || "text-muted",
              fate === "taken" && "border-current",
            )}
          >
            {onError ? "on error" : label}
          </span>
        </EdgeLabel>
      )}
    </g>
  );
}
