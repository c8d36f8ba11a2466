/** A branch's cases. Each edge from a branch names its case by label. */
import type { Case, Condition, GraphNode } from "@/shared/api/types";
import { PORTS, type FlowEdge } from "./flow";

export const ELSE = "else";

export const casesOf = (node?: GraphNode): Case[] =>
  (node?.kind === "branch" && node.config?.cases) || [];

/** A branch's labels and then "else". Other nodes have none. */
export const exitsOf = (node?: GraphNode): string[] =>
  node?.kind === "branch" ? [...casesOf(node).map(({ label = "" }) => label), ELSE] : [];

/**
 * A port is named by its index, so renaming a case leaves it alone. Every edge attaches to the last
 * port, the usual output, and `MessageEdge` draws it from its case's row.
 */
export const casePort = (index: number, exits: string[]) =>
  index === exits.length - 1 ? PORTS.output : `case-${index}`;

export function caseAtPort(node: GraphNode | undefined, port: string): string | undefined {
  const exits = exitsOf(node);
  return exits.find((_, index) => casePort(index, exits) === port);
}

export const caseOf = ({ data: { spec } }: FlowEdge) =>
  spec.kind === "message" ? (spec.case ?? undefined) : undefined;

export const leavesByCase = (edge: FlowEdge, nodeId: string, byCase?: string) =>
  edge.source === nodeId && caseOf(edge) === byCase;

/** The edges once a case has a new label, or has none because it is deleted. */
export function relabelEdges(edges: FlowEdge[], branchId: string, from: string, to?: string) {
  return edges.flatMap((edge) => {
    if (!leavesByCase(edge, branchId, from)) return [edge];
    return to === undefined ? [] : [{ ...edge, data: { spec: { ...edge.data.spec, case: to } } }];
  });
}

export const CONDITION_TESTS: Record<
  Condition["op"],
  { words: string; on: "text" | "number" | "model" }
> = {
  contains: { words: "contains", on: "text" },
  not_contains: { words: "does not contain", on: "text" },
  equals: { words: "is", on: "text" },
  not_equals: { words: "is not", on: "text" },
  starts_with: { words: "starts with", on: "text" },
  ends_with: { words: "ends with", on: "text" },
  gt: { words: "is more than", on: "number" },
  gte: { words: "is at least", on: "number" },
  lt: { words: "is less than", on: "number" },
  lte: { words: "is at most", on: "number" },
  model: { words: "a model finds that", on: "model" },
};

export function describeCondition({ op, field, value = "" }: Condition): string {
  const { words, on } = CONDITION_TESTS[op];
  if (on === "model") return `${words} ${value}`;
  return `${field || on} ${words} ${on === "number" ? value : `“${value}”`}`;
}
