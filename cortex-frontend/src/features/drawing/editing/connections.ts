import type { GraphEdge, GraphNode } from "@/shared/api/types";
import { exitsOf, leavesByCase } from "../graph/cases";
import { ERROR, hasErrorPort } from "../graph/errorEdges";
import { toFlowEdge, type FlowEdge } from "../graph/flow";
import { KINDS, nameOf } from "../graph/kinds";
import { waitsFor } from "../graph/runOrder";

type Plan = { edge: GraphEdge; refusal?: never } | { edge?: never; refusal: string };

/** The edge that would join two nodes, or the reason there can't be one. */
export function planConnection(
  from: GraphNode,
  to: GraphNode,
  edges: FlowEdge[],
  byCase?: string,
): Plan {
  if (from.id === to.id) return { refusal: "A node can’t connect to itself." };
  if (to.kind === "memory" && byCase === ERROR && hasErrorPort(from))
    return { refusal: "An error leads to the step that takes over, and a pool is not a step." };
  if (from.kind === "memory") return planMemory(to, from, edges);
  if (to.kind === "memory") return planMemory(from, to, edges);
  return planMessage(from, to, edges, byCase ?? firstFreeCase(from, edges));
}

function firstFreeCase(from: GraphNode, edges: FlowEdge[]): string | undefined {
  const exits = exitsOf(from);
  return (
    exits.find((exit) => !edges.some((edge) => leavesByCase(edge, from.id, exit))) ?? exits.at(-1)
  );
}

function planMessage(from: GraphNode, to: GraphNode, edges: FlowEdge[], byCase?: string): Plan {
  if (!KINDS[from.kind].sendsMessages) {
    return { refusal: `${nameOf(from)} ends the pipeline, so nothing can follow it.` };
  }
  if (!KINDS[to.kind].takesMessages) {
    return { refusal: `${nameOf(to)} starts the run, so nothing can lead into it.` };
  }
  if (edges.some((edge) => leavesByCase(edge, from.id, byCase) && edge.target === to.id)) {
    return { refusal: `${nameOf(from)} already leads to ${nameOf(to)}.` };
  }
  if (waitsFor(edges, from.id, to.id)) {
    return {
      refusal: `${nameOf(from)} already waits for ${nameOf(to)}, so this would make a loop. To repeat steps, use a Loop node.`,
    };
  }
  const edge: GraphEdge = { kind: "message", source: from.id, target: to.id };
  return { edge: byCase === undefined ? edge : { ...edge, case: byCase } };
}

function planMemory(agent: GraphNode, pool: GraphNode, edges: FlowEdge[]): Plan {
  if (!KINDS[agent.kind].usesMemory) return { refusal: "Only agents read and write memory." };
  if (edges.some(({ source, target }) => source === agent.id && target === pool.id)) {
    return { refusal: `${nameOf(agent)} is already connected to ${nameOf(pool)}.` };
  }
  const edge: GraphEdge = {
    kind: "memory",
    source: agent.id,
    target: pool.id,
    access: "read_write",
  };
  // An agent that runs after one that waits for all writers can't be a writer itself.
  const loops = waitsFor([...edges, toFlowEdge(edge)], agent.id, agent.id);
  return { edge: loops ? { ...edge, access: "read" } : edge };
}
