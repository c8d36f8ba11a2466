import { approvalText, isTextApproval } from "@/features/approvals/approvalText";
import { isPrivate, privateTo } from "@/features/memory/pools/scopes";
import type {
  Action,
  Approval,
  EventOf,
  ExecutionEvent,
  Memory,
  Passage,
  Said,
} from "@/shared/api/types";

export type RunStatus =
  "idle" | "starting" | "running" | "waiting" | "completed" | "failed" | "cancelled";

export interface ToolUse extends Pick<Action, "id" | "tool" | "status"> {
  /** Absent if the tool was never called. */
  arguments?: Action["arguments"];
  receipt?: Pick<NonNullable<Action["receipt"]>, "summary" | "details" | "links">;
}

export interface NodeRun {
  /** "waiting" is for a model, and "asking" for a person. After "fellBack" an error edge took over. */
  status:
    | "running"
    | "retrying"
    | "waiting"
    | "asking"
    | "done"
    | "failed"
    | "fellBack"
    | "skipped"
    | "rejected"
    | "stopped";
  text: string;
  recalled: Memory[];
  /** The messages that were recalled beside those facts. */
  heard: Said[];
  passages: Passage[];
  written: Memory[];
  calls: ToolUse[];
  /** An agent goes on after a call, whereas a tool node ends with its one. */
  isAgent?: true;
  startedAt?: string;
  wait?: EventOf<"AGENT_WAITING">;
  completion?: EventOf<"AGENT_COMPLETE">;
  /** Why the node failed or was skipped. */
  reason?: string;
  /** The line at which a code node failed. */
  line?: number;
  writeFailure?: string;
  notices: EventOf<"NODE_NOTICE">[];
  /** Set on an output node that text has reached. */
  reached?: true;
  /** The case that a branch took. */
  case?: string;
  approval?: Approval;
  /** For a sub-pipeline or a loop: how many rounds have begun, of how many, and how it ended. */
  nesting?: { begun: number; rounds: number | null; end?: EventOf<"PIPELINE_COMPLETE"> };
  /** The latest traffic between this agent and the pool. */
  pulse?: { toward: "agent" | "pool"; seq: number };
}

export interface Run {
  status: RunStatus;
  startedAt?: string;
  /** By path, which on the open canvas is the id. A Map, because "constructor" is a valid one. */
  nodes: ReadonlyMap<string, NodeRun>;
  /** Those that wait for a decision, oldest first. */
  approvals: Approval[];
  conflicts: EventOf<"CONFLICT_DETECTED">[];
  ending?: EventOf<"EXECUTION_COMPLETE" | "EXECUTION_ERROR">;
}

export const NO_RUN: Run = {
  status: "idle",
  startedAt: undefined,
  nodes: new Map(),
  approvals: [],
  conflicts: [],
  ending: undefined,
};

const FRESH: NodeRun = {
  status: "running",
  text: "",
  recalled: [],
  heard: [],
  passages: [],
  written: [],
  calls: [],
  notices: [],
};

const APPROVAL_STATUSES = {
  pending: "asking",
  approved: "done",
  rejected: "rejected",
  revised: "running",
  withdrawn: "stopped",
} as const;

const CALL_STATUSES = {
  done: "done",
  failed: "failed",
  unknown: "failed",
  rejected: "rejected",
} as const;

/** The run after more events. Whatever they don't touch keeps its identity. */
export function applyEvents(before: Run, events: ExecutionEvent[]): Run {
  // Copy the map once per batch: a long loop has thousands of paths, and far more events.
  const nodes = new Map(before.nodes);
  const run = events.reduce((run, event) => applyEvent(run, event, nodes), before);
  const waiting =
    run.status === "running" &&
    run.approvals.length > 0 &&
    ![...nodes.values()].some(isCallingModel);
  return waiting ? { ...run, status: "waiting" } : run;
}

function applyEvent(run: Run, event: ExecutionEvent, nodes: Map<string, NodeRun>): Run {
  switch (event.type) {
    case "EXECUTION_STARTED":
      return { ...run, status: "running", startedAt: event.at };
    case "EXECUTION_COMPLETE":
      return { ...run, status: "completed", ending: event, approvals: [] };
    case "EXECUTION_ERROR": {
      const status = event.code === "cancelled" ? "cancelled" : "failed";
      stopUnfinished(nodes);
      return { ...run, status, ending: event, approvals: [], nodes };
    }
    case "CONFLICT_DETECTED":
      return { ...run, conflicts: [...run.conflicts, event] };
    default: {
      const node = applyToNode(nodes.get(event.path) ?? FRESH, event);
      if (!node) return run;
      nodes.set(event.path, node);
      const status = run.ending ? run.status : "running"; // Facts can come after the end.
      return { ...run, nodes, approvals: pendingAfter(run.approvals, event), status };
    }
  }
}

function pendingAfter(pending: Approval[], event: NodeEvent): Approval[] {
  if (event.type === "APPROVAL_REQUESTED") return [...pending, event.approval];
  if (event.type === "APPROVAL_DECIDED")
    return pending.filter(({ path }) => path !== event.approval.path);
  return pending;
}

type NodeEvent = Exclude<ExecutionEvent, { type: `EXECUTION_${string}` | "CONFLICT_DETECTED" }>;

function applyToNode(before: NodeRun, event: NodeEvent): NodeRun | undefined {
  // A wait, for a model or for another attempt, lasts until the node's next event.
  const waited = before.wait || before.status === "retrying";
  const node: NodeRun = waited ? { ...before, status: "running", wait: undefined } : before;

  switch (event.type) {
    case "AGENT_ACTIVATED":
      // Sent again whenever a decision resumes the run, even if this agent is still waiting.
      if (node.approval?.status === "pending") return node;
      return {
        ...FRESH,
        isAgent: true,
        calls: node.calls,
        notices: node.notices.filter(isRetry),
        startedAt: event.at,
      };
    case "AGENT_WAITING":
      return { ...node, status: "waiting", wait: event };
    case "AGENT_THINKING":
      return { ...node, text: node.text + event.text };
    case "AGENT_COMPLETE":
      return { ...node, status: "done", text: event.output, completion: event };
    case "AGENT_ERROR":
      return {
        ...node,
        status: event.handled ? "fellBack" : "failed",
        reason: event.message,
        line: event.line ?? undefined,
      };
    case "NODE_COMPLETE":
      return { ...node, status: "done", text: event.output };
    case "AGENT_SKIPPED":
      return { ...node, status: "skipped", reason: event.reason };
    case "OUTPUT_REACHED":
      return { ...node, status: "done", text: event.output, reached: true };
    case "MEMORY_READ": {
      const { memories, messages = [], passages = [] } = event;
      const isOwn = memories.every(isPrivate) && messages.every(privateTo) && passages.length === 0;
      return {
        ...node,
        recalled: [...node.recalled, ...memories],
        heard: [...node.heard, ...messages],
        passages: [...node.passages, ...passages],
        pulse: isOwn ? node.pulse : { toward: "agent", seq: event.seq },
      };
    }
    case "MEMORY_WRITE":
      return {
        ...node,
        written: [...node.written, event.memory],
        pulse: isPrivate(event.memory) ? node.pulse : { toward: "pool", seq: event.seq },
      };
    case "MEMORY_WRITE_FAILED":
      return { ...node, writeFailure: event.message };
    case "NODE_NOTICE": {
      const notices = [...node.notices, event];
      if (isRetry(event)) return { ...node, notices, status: "retrying" };
      // An approval that nobody is asked for sends no other event, and nor does a trigger.
      const isOnlyEvent = ["approval_assumed", "budget", "no_summary"].includes(event.code);
      return { ...node, notices, status: isOnlyEvent ? "done" : node.status };
    }
    case "BRANCH_TAKEN":
      return { ...node, status: "done", case: event.case };
    case "APPROVAL_REQUESTED":
    case "APPROVAL_DECIDED": {
      const { approval } = event;
      const goesOn = approval.kind === "tool" && approval.status !== "pending";
      const status = goesOn ? "running" : APPROVAL_STATUSES[approval.status];
      return {
        ...node,
        status,
        approval,
        text: isTextApproval(approval) ? approvalText(approval) : node.text,
      };
    }
    case "TOOL_CALL": {
      const call = { id: event.call_id, tool: event.tool, arguments: event.arguments };
      const calls = withCall(node.calls, { ...call, status: "started" });
      return { ...node, calls, startedAt: node.startedAt ?? event.at };
    }
    case "TOOL_RESULT": {
      const { call_id: id, tool, status, summary, details, links, memories, messages = [] } = event;
      const calls = withCall(node.calls, {
        id,
        tool,
        status,
        receipt: { summary, details, links },
      });
      const after = {
        ...node,
        calls,
        recalled: [...node.recalled, ...memories],
        heard: [...node.heard, ...messages],
        passages: [...node.passages, ...(event.passages ?? [])],
      };
      if (node.isAgent) return after;
      return { ...after, status: CALL_STATUSES[status], text: `${summary}\n\n${details}`.trim() };
    }
    case "PIPELINE_STARTED": {
      const nesting = { begun: (node.nesting?.begun ?? 0) + 1, rounds: event.rounds };
      return { ...node, startedAt: node.startedAt ?? event.at, nesting };
    }
    case "PIPELINE_COMPLETE": {
      const nesting = { begun: 0, rounds: null, ...node.nesting, end: event };
      return { ...node, status: "done", text: event.output, nesting };
    }
    default:
      // A newer server may send types this build doesn't know; the compiler finds the ones it does.
      event satisfies never;
      return undefined;
  }
}

const withCall = (calls: ToolUse[], news: ToolUse) =>
  calls.some(({ id }) => id === news.id)
    ? calls.map((call) => (call.id === news.id ? { ...call, ...news } : call))
    : [...calls, news];

export const countRecalled = ({ recalled, heard, passages }: NodeRun) =>
  recalled.length + heard.length + passages.length;

/** What has reached the canvas's own output nodes so far. */
export const outputSoFar = ({ nodes }: Pick<Run, "nodes">) =>
  [...nodes]
    .flatMap(([path, { reached, text }]) => (reached && text && !path.includes("/") ? [text] : []))
    .join("\n\n");

const isRetry = ({ code }: EventOf<"NODE_NOTICE">) => code === "retry";

/** Why a node that waits for another attempt does so. */
export const retryNotice = ({ status, notices }: NodeRun) =>
  status === "retrying" ? notices.at(-1)?.message : undefined;

export const hasFailed = ({ status }: NodeRun) => status === "failed" || status === "fellBack";

export const isWorking = ({ status }: NodeRun) =>
  status === "running" || status === "waiting" || status === "retrying";

const isCallingModel = (node: NodeRun) => isWorking(node) && !node.nesting;

const cutShort = (call: ToolUse): ToolUse =>
  call.status === "started" ? { ...call, status: "unknown" } : call;

function stopUnfinished(nodes: Map<string, NodeRun>) {
  for (const [path, node] of nodes) {
    if (!isWorking(node) && node.status !== "asking") continue;
    nodes.set(path, {
      ...node,
      status: "stopped",
      wait: undefined,
      calls: node.calls.map(cutShort),
    });
  }
}
