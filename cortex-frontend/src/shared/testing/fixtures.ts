import { vi } from "vitest";
import type { EventOf, ExecutionEvent, Graph, Memory, Summary } from "@/shared/api/types";

/** The demo's shape, with no positions, names or edge ids. */
export const SUPPORT: Graph = {
  format: 1,
  nodes: [
    { id: "start", kind: "trigger" },
    { id: "triage", kind: "agent" },
    { id: "knowledge", kind: "agent" },
    { id: "pool", kind: "memory" },
    { id: "resolution", kind: "agent" },
    { id: "reply", kind: "output" },
  ],
  edges: [
    { kind: "message", source: "start", target: "triage" },
    { kind: "memory", source: "triage", target: "pool" },
    { kind: "memory", source: "pool", target: "knowledge" },
    { kind: "memory", source: "resolution", target: "pool", after_writers: true },
    { kind: "message", source: "resolution", target: "reply" },
  ],
};

export const SUMMARY: Summary = {
  agents_run: 1,
  agents_failed: 0,
  memories_read: 0,
  memories_written: 0,
  conflicts: 0,
  checks_pending: 0,
  learning_pending: 0,
  tokens: 12,
  duration_ms: 900,
  memory_tokens: 0,
  cost_usd: null,
};

let seq = 0;

/** An event with only the fields that a test cares about. */
export function event<Type extends ExecutionEvent["type"]>(
  type: Type,
  fields: Partial<EventOf<Type>> = {},
) {
  return {
    type,
    seq: ++seq,
    at: "2026-01-01T00:00:00Z",
    node_id: "triage",
    path: "node_id" in fields ? fields.node_id : "triage",
    ...fields,
  } as ExecutionEvent;
}

export const memory = (scope: string) => ({ id: scope, text: "A fact.", scope }) as Memory;

/** Answer every request with `answer`, and record the bodies that were sent. */
export function serve(answer: (request: Request) => Response | Promise<Response>) {
  const bodies: Record<string, unknown>[] = [];
  vi.stubGlobal("fetch", async (request: Request) => {
    if (request.body) bodies.push(await request.json());
    return answer(request);
  });
  return bodies;
}
