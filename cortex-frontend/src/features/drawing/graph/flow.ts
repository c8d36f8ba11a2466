/**
 * Converts between a saved graph and React Flow's nodes and edges. Each keeps its saved form as
 * `spec`, so fields that this version doesn't know survive a save.
 */
import type { Edge, Node, XYPosition } from "@xyflow/react";
import type { Graph, GraphEdge, GraphNode } from "@/shared/api/types";
import { sizeOf } from "./kinds";

export type FlowNode<Spec extends GraphNode = GraphNode> = Node<{ spec: Spec }>;
export type FlowEdge<Spec extends GraphEdge = GraphEdge> = Edge & { data: { spec: Spec } };

export interface Flow {
  nodes: FlowNode[];
  edges: FlowEdge[];
  /** The graph's other fields. */
  rest: Omit<Graph, "nodes" | "edges">;
}

export const PORTS = {
  input: "input",
  output: "output",
  error: "error",
  memory: "memory",
  pool: "pool",
} as const;

export const ACCESS_LABELS = {
  read_write: "Read and write",
  read: "Read only",
  write: "Write only",
};

/** The DOM id of the text that names a node or an edge to screen readers. */
export const labelId = (id: string) => `label-${id}`;

export function toFlowNode(spec: GraphNode, position: XYPosition): FlowNode {
  const { width, height } = sizeOf(spec);
  return {
    id: spec.id,
    type: spec.kind,
    position: { x: position.x, y: position.y },
    data: { spec },
    domAttributes: { "aria-labelledby": labelId(spec.id) },
    width,
    // A branch grows with its cases, so its card sets its height.
    ...(spec.kind === "branch" ? { initialHeight: height } : { height }),
  };
}

let edgesDrawn = 0;

/** A memory edge is always drawn from its agent to its pool, whichever way it was written. */
export function toFlowEdge(spec: GraphEdge, fromPool = false): FlowEdge {
  // Saved ids are optional and need not be unique. The colon keeps these apart from node ids.
  const id = `edge:${++edgesDrawn}`;
  const memory = spec.kind === "memory";
  const reversed = memory && fromPool;
  return {
    id,
    type: spec.kind,
    source: reversed ? spec.target : spec.source,
    target: reversed ? spec.source : spec.target,
    sourceHandle: memory ? PORTS.memory : PORTS.output,
    targetHandle: memory ? PORTS.pool : PORTS.input,
    data: { spec },
    domAttributes: { "aria-labelledby": labelId(id) },
  };
}

export function toGraph({ nodes, edges, rest }: Flow): Graph {
  return {
    ...rest,
    nodes: nodes.map(({ data: { spec }, position }) => ({
      ...spec,
      position: { ...spec.position, ...position },
    })),
    edges: edges.map((edge) => edge.data.spec),
  };
}
