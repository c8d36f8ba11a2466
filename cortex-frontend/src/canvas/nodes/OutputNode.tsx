import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { memo } from "react";
import { OpenOutput } from "@/execution/OpenOutput";
import { useRun } from "@/execution/runStore";
import type { FlowNode } from "../flow";
import { nameOf } from "../kinds";
import { gistOf } from "./gist";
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
        {gistOf(run?.text ?? "") || run?.reason || "The final text arrives here."}
      </p>
    </NodeCard>
  );
});
