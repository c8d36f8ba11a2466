import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { nameOf } from "@/features/drawing/graph/kinds";
import { useRun } from "@/features/runs/live/runStore";
import { OpenOutput } from "@/features/runs/results/OpenOutput";
import { cardText } from "./cardText";
import { NodeCard } from "./NodeCard";

export const OutputNode = memo(function OutputNode({ id, data: { spec } }: NodeProps<FlowNode>) {
  const run = useRun(({ nodes }) => nodes.get(id));
  const footer = run?.text && (
    <span className="-ml-2">
      <OpenOutput title={nameOf(spec)} text={run.text} />
    </span>
  );
  return (
    <NodeCard spec={spec} footer={footer}>
      <p className={clsx("line-clamp-3", !run?.text && "text-muted")}>
        {cardText(run?.text ?? "") || run?.reason || "The final text arrives here."}
      </p>
    </NodeCard>
  );
});
