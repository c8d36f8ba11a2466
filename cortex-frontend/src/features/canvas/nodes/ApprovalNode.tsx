import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { memo } from "react";
import { describeApproval } from "@/features/approvals/approvalText";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeOf } from "@/shared/api/types";
import { NodeCard } from "./NodeCard";

export const ApprovalNode = memo(function ApprovalNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"approval">>>) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const approval = run?.status === "stopped" ? undefined : run?.approval;
  const said = run?.reason ?? run?.notices[0]?.message ?? approval?.message;

  return (
    <NodeCard
      spec={spec}
      footer={
        <span className="truncate">
          {approval ? describeApproval(approval) : "A person approves, edits or rejects"}
        </span>
      }
    >
      <p className={clsx("line-clamp-3", !approval && "text-muted")}>
        {said || spec.config?.message || "The run waits here for your decision."}
      </p>
    </NodeCard>
  );
});
