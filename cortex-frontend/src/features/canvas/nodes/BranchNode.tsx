import { Handle, Position, type NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { Check } from "lucide-react";
import { memo } from "react";
import { casePort, casesOf, describeCondition, exitsOf } from "@/features/drawing/graph/cases";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { CASE_ROWS } from "@/features/drawing/graph/kinds";
import { useRun } from "@/features/runs/live/runStore";
import { hasFailed } from "@/features/runs/state/applyEvent";
import type { NodeOf } from "@/shared/api/types";
import { NodeCard } from "./NodeCard";

export const BranchNode = memo(function BranchNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"branch">>>) {
  const taken = useRun(({ nodes }) => nodes.get(spec.id)?.case);
  const failure = useRun(({ nodes }) => {
    const run = nodes.get(spec.id);
    return run && hasFailed(run) ? run.reason : undefined;
  });
  const remark = useRun(({ nodes }) => nodes.get(spec.id)?.notices.at(-1)?.message);
  const cases = casesOf(spec);
  const exits = exitsOf(spec);
  const otherwise = cases.length > 0 ? "no case matches" : "no cases yet";

  const ports = exits.map((label, index) => (
    <Handle
      key={index}
      id={casePort(index, exits)}
      type="source"
      position={Position.Right}
      title={`Case ${label}`}
      style={{ top: CASE_ROWS.top + (index + 0.5) * CASE_ROWS.height }}
    />
  ));

  return (
    <NodeCard
      spec={spec}
      outputs={ports}
      footer="Takes the first case that matches"
      warning={failure}
      remark={remark}
    >
      <ul>
        {exits.map((label, index) => (
          <li
            key={index}
            style={{ height: CASE_ROWS.height }}
            className="flex items-center justify-between gap-2 border-t"
          >
            <span className="min-w-0 flex-1 truncate text-sm text-muted">
              {cases[index] ? describeCondition(cases[index].when) : otherwise}
            </span>
            <span
              className={clsx(
                "flex max-w-28 items-center gap-1 font-medium",
                taken !== undefined && (taken === label ? "text-success" : "text-muted"),
              )}
            >
              {taken === label && <Check role="img" aria-label="Taken:" className="size-3.5" />}
              <span className="truncate">{label}</span>
            </span>
          </li>
        ))}
      </ul>
    </NodeCard>
  );
});
