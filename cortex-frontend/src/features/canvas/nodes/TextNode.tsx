import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeOf } from "@/shared/api/types";
import { NodeCard } from "./NodeCard";
import { StepOutcome } from "./StepOutcome";

export const TextNode = memo(function TextNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"text">>>) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const text = spec.config?.text;
  return (
    <NodeCard spec={spec} footer="Filled in, with no model">
      {run ? (
        <StepOutcome run={run} />
      ) : (
        <p className={clsx("line-clamp-3 text-muted", !text && "italic")}>
          {text || "No text yet"}
        </p>
      )}
    </NodeCard>
  );
});
