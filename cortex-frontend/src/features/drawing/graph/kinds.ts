import {
  Bot,
  Code,
  Database,
  Flag,
  Repeat,
  Split,
  Type,
  UserCheck,
  Workflow,
  Wrench,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { GraphNode, NodeKind } from "@/shared/api/types";

interface Kind {
  label: string;
  description: string;
  icon: LucideIcon;
  /** Fixed, so that nothing on the canvas moves while text streams. */
  size: { width: number; height: number };
  takesMessages: boolean;
  sendsMessages: boolean;
  usesMemory: boolean;
  /** It has an error port, and settings for when it fails. */
  canFail: boolean;
}

/** In the order that the node search offers them. */
export const KINDS: Record<NodeKind, Kind> = {
  agent: {
    label: "Agent",
    description: "Answers by following a prompt",
    icon: Bot,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: true,
    canFail: true,
  },
  memory: {
    label: "Memory pool",
    description: "Holds the facts agents share",
    icon: Database,
    size: { width: 340, height: 196 },
    takesMessages: false,
    sendsMessages: false,
    usesMemory: false,
    canFail: false,
  },
  tool: {
    label: "Tool",
    description: "Calls mail, calendar, tasks or the web",
    icon: Wrench,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  code: {
    label: "Code",
    description: "Works something out in Python",
    icon: Code,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  text: {
    label: "Text",
    description: "Fills in a template, with no model",
    icon: Type,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  branch: {
    label: "Branch",
    description: "Sends text one way or another",
    icon: Split,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  approval: {
    label: "Approval",
    description: "Waits for a person to decide",
    icon: UserCheck,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  loop: {
    label: "Loop",
    description: "Repeats another canvas",
    icon: Repeat,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  pipeline: {
    label: "Sub-pipeline",
    description: "Runs another canvas once",
    icon: Workflow,
    size: { width: 250, height: 140 },
    takesMessages: true,
    sendsMessages: true,
    usesMemory: false,
    canFail: true,
  },
  output: {
    label: "Output",
    description: "Collects the final text",
    icon: Flag,
    size: { width: 220, height: 140 },
    takesMessages: true,
    sendsMessages: false,
    usesMemory: false,
    canFail: false,
  },
  trigger: {
    label: "Trigger",
    description: "Starts a run with an input",
    icon: Zap,
    size: { width: 220, height: 140 },
    takesMessages: false,
    sendsMessages: true,
    usesMemory: false,
    canFail: false,
  },
};

export const NODE_KINDS = Object.keys(KINDS) as NodeKind[];

/** The error port is level with a card's footer. */
export const FOOTER_HEIGHT = 32;

/** A branch has a row for each case and one for "else", under its header. */
export const CASE_ROWS = { top: 40, height: 28 };

export function sizeOf(node: GraphNode) {
  const { size } = KINDS[node.kind];
  if (node.kind !== "branch") return size;
  const rows = (node.config?.cases?.length ?? 0) + 1;
  return { ...size, height: CASE_ROWS.top + rows * CASE_ROWS.height + FOOTER_HEIGHT };
}

/** The server names a node the same way in its messages. */
export const nameOf = (node: GraphNode) => node.name || node.id;
