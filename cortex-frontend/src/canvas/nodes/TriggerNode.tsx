import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { UserRound } from "lucide-react";
import { memo } from "react";
import type { NodeOf } from "@/api/types";
import type { FlowNode } from "../flow";
import { Detail, NodeCard } from "./NodeCard";

export const TriggerNode = memo(function TriggerNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"trigger">>>) {
  const { input, subject } = spec.config ?? {};
  return (
    <NodeCard
      spec={spec}
      className="rounded-l-[32px] [--indent:20px]"
      footer={<Detail icon={<UserRound />}>{subject ? `About ${subject}` : "No subject"}</Detail>}
    >
      <p className={clsx("line-clamp-3", !input && "text-muted italic")}>
        {input || "No input yet"}
      </p>
    </NodeCard>
  );
});
