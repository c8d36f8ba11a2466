import { Bot, Database, Flag, Zap, type LucideIcon } from "lucide-react";
import type { GraphNode, NodeKind } from "@/api/types";

interface Kind {
  label: string;
  description: string;
  icon: LucideIcon;
  /** Fixed, so that nothing on the canvas moves while text streams. */
  size: { width: number; height: number };
  takesMessages: boolean;
  sendsMessages: boolean;
  usesMemory: boolean;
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
  },
  memory: {
    label: "Memory pool",
    description: "Holds the facts agents share",
    icon: Database,
    size: { width: 340, height: 196 },
    takesMessages: false,
    sendsMessages: false,
    usesMemory: false,
  },
  output: {
    label: "Output",
    description: "Collects the final text",
    icon: Flag,
    size: { width: 220, height: 140 },
    takesMessages: true,
    sendsMessages: false,
    usesMemory: false,
  },
  trigger: {
    label: "Trigger",
    description: "Starts a run with an input",
    icon: Zap,
    size: { width: 220, height: 140 },
    takesMessages: false,
    sendsMessages: true,
    usesMemory: false,
  },
};

export const NODE_KINDS = Object.keys(KINDS) as NodeKind[];

/** The server names a node the same way in its messages. */
export const nameOf = (node: GraphNode) => node.name || node.id;
