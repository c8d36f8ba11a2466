import type { NodeProps } from "@xyflow/react";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeOf } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { FooterNotice, NodeCard } from "./NodeCard";
import { StepOutcome } from "./StepOutcome";

const LINES_SHOWN = 3;

export const CodeNode = memo(function CodeNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"code">>>) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const code = spec.config?.code?.trimEnd();
  const lines = code ? code.split("\n") : [];
  const written = lines.filter((line) => line.trim()).slice(0, LINES_SHOWN);

  const footer = (
    <>
      {code ? `Python, ${count(lines.length, "line")}` : "Python"}
      <FooterNotice id={spec.id} />
    </>
  );
  return (
    <NodeCard spec={spec} footer={footer}>
      {run ? (
        <StepOutcome run={run} />
      ) : code ? (
        <pre className="overflow-hidden text-sm/5 text-ellipsis text-muted">
          {written.join("\n")}
        </pre>
      ) : (
        <p className="text-muted italic">No code yet</p>
      )}
    </NodeCard>
  );
});
