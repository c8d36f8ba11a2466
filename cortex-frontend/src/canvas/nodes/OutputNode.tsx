import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { memo } from "react";
import { useRun } from "@/execution/runStore";
import type { FlowNode } from "../flow";
import { NodeCard } from "./NodeCard";

export const OutputNode = memo(function OutputNode({ id, data: { spec } }: NodeProps<FlowNode>) {
  const run = useRun(({ nodes }) => nodes.get(id));
  return (
    <NodeCard spec={spec}>
      <p className={clsx("line-clamp-4", !run?.text && "text-muted")}>
        {run?.text || run?.reason || "The final text arrives here."}
      </p>
    </NodeCard>
  );
});
