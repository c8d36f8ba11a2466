import type { EventOf, ExecutionEvent, Memory } from "@/api/types";
import { isPrivate } from "@/memory/scopes";

export type RunStatus = "idle" | "starting" | "running" | "completed" | "failed" | "cancelled";

export interface NodeRun {
  status: "running" | "waiting" | "done" | "failed" | "skipped" | "stopped";
  text: string;
  recalled: Memory[];
  written: Memory[];
  startedAt?: string;
  wait?: EventOf<"AGENT_WAITING">;
  completion?: EventOf<"AGENT_COMPLETE">;
  /** Why the node failed or was skipped. */
  reason?: string;
  writeFailure?: string;
  /** The latest traffic between this agent and the pool. */
  pulse?: { toward: "agent" | "pool"; seq: number };
}

export interface Run {
  status: RunStatus;
  startedAt?: string;
  /** A Map, because "constructor" is a valid node id. */
  nodes: ReadonlyMap<string, NodeRun>;
  conflicts: EventOf<"CONFLICT_DETECTED">[];
  ending?: EventOf<"EXECUTION_COMPLETE" | "EXECUTION_ERROR">;
}

export const NO_RUN: Run = {
  status: "idle",
  startedAt: undefined,
  nodes: new Map(),
  conflicts: [],
  ending: undefined,
};

const FRESH: NodeRun = { status: "running", text: "", recalled: [], written: [] };

/** The run after one more event. Whatever the event doesn't touch keeps its identity. */
export function applyEvent(run: Run, event: ExecutionEvent): Run {
  switch (event.type) {
    case "EXECUTION_STARTED":
      return { ...run, status: "running", startedAt: event.at };
    case "EXECUTION_COMPLETE":
      return { ...run, status: "completed", ending: event };
    case "EXECUTION_ERROR": {
      const status = event.code === "cancelled" ? "cancelled" : "failed";
      return { ...run, status, ending: event, nodes: stopUnfinished(run.nodes) };
    }
    case "CONFLICT_DETECTED":
      return { ...run, conflicts: [...run.conflicts, event] };
    default: {
      const node = applyToNode(run.nodes.get(event.node_id) ?? FRESH, event);
      return node ? { ...run, nodes: new Map(run.nodes).set(event.node_id, node) } : run;
    }
  }
}

type NodeEvent = Exclude<ExecutionEvent, { type: `EXECUTION_${string}` | "CONFLICT_DETECTED" }>;

function applyToNode(before: NodeRun, event: NodeEvent): NodeRun | undefined {
  // A wait lasts until the agent's next event.
  const node: NodeRun = before.wait ? { ...before, status: "running", wait: undefined } : before;

  switch (event.type) {
    case "AGENT_ACTIVATED":
      return { ...FRESH, startedAt: event.at };
    case "AGENT_WAITING":
      return { ...node, status: "waiting", wait: event };
    case "AGENT_THINKING":
      return { ...node, text: node.text + event.text };
    case "AGENT_COMPLETE":
      return { ...node, status: "done", text: event.output, completion: event };
    case "AGENT_ERROR":
      return { ...node, status: "failed", reason: event.message };
    case "AGENT_SKIPPED":
      return { ...node, status: "skipped", reason: event.reason };
    case "OUTPUT_REACHED":
      return { ...node, status: "done", text: event.output };
    case "MEMORY_READ":
      return {
        ...node,
        recalled: [...node.recalled, ...event.memories],
        pulse: event.memories.every(isPrivate) ? node.pulse : { toward: "agent", seq: event.seq },
      };
    case "MEMORY_WRITE":
      return {
        ...node,
        written: [...node.written, event.memory],
        pulse: isPrivate(event.memory) ? node.pulse : { toward: "pool", seq: event.seq },
      };
    case "MEMORY_WRITE_FAILED":
      return { ...node, writeFailure: event.message };
    default:
      // A newer server may send types this build doesn't know; the compiler finds the ones it does.
      event satisfies never;
      return undefined;
  }
}

export const isWorking = ({ status }: NodeRun) => status === "running" || status === "waiting";

function stopUnfinished(nodes: Run["nodes"]): Run["nodes"] {
  return new Map(
    [...nodes].map(([id, node]) => [
      id,
      isWorking(node) ? { ...node, status: "stopped", wait: undefined } : node,
    ]),
  );
}
