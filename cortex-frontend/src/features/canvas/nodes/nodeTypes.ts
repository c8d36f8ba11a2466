import type { NodeKind } from "@/shared/api/types";
import { AgentNode } from "./AgentNode";
import { ApprovalNode } from "./ApprovalNode";
import { BranchNode } from "./BranchNode";
import { CodeNode } from "./CodeNode";
import { InnerCanvasNode } from "./InnerCanvasNode";
import { OutputNode } from "./OutputNode";
import { PoolNode } from "./PoolNode";
import { TextNode } from "./TextNode";
import { ToolNode } from "./ToolNode";
import { TriggerNode } from "./TriggerNode";

export const nodeTypes = {
  trigger: TriggerNode,
  agent: AgentNode,
  memory: PoolNode,
  tool: ToolNode,
  code: CodeNode,
  text: TextNode,
  branch: BranchNode,
  approval: ApprovalNode,
  pipeline: InnerCanvasNode,
  loop: InnerCanvasNode,
  output: OutputNode,
} satisfies Record<NodeKind, unknown>;
