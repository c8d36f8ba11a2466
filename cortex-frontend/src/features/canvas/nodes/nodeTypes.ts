import type { NodeKind } from "@/shared/api/types";
import { AgentNode } from "./AgentNode";
import { ApprovalNode } from "./ApprovalNode";
import { BranchNode } from "./BranchNode";
import { InnerCanvasNode } from "./InnerCanvasNode";
import { OutputNode } from "./OutputNode";
import { PoolNode } from "./PoolNode";
import { ToolNode } from "./ToolNode";
import { TriggerNode } from "./TriggerNode";

export const nodeTypes = {
  trigger: TriggerNode,
  agent: AgentNode,
  memory: PoolNode,
  tool: ToolNode,
  branch: BranchNode,
  approval: ApprovalNode,
  pipeline: InnerCanvasNode,
  loop: InnerCanvasNode,
  output: OutputNode,
} satisfies Record<NodeKind, unknown>;
