import { graphlib, layout } from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/react";
import type { GraphNode } from "@/api/types";
import type { FlowEdge } from "./flow";
import { KINDS } from "./kinds";
import { orderings } from "./order";

const GAP = 72;

/** Positions for nodes that have none: left to right in running order, with pools underneath. */
export function placeMissing(nodes: GraphNode[], edges: FlowEdge[]): Map<string, XYPosition> {
  const missing = nodes.filter((node) => !node.position);
  const top = Math.max(
    0,
    ...nodes.map(({ kind, position }) =>
      position ? position.y + KINDS[kind].size.height + GAP : 0,
    ),
  );

  // Dagre keys plain objects by name, where an id such as "constructor" would be taken.
  const key = (id: string) => `node:${id}`;
  const steps = missing.filter(({ kind }) => kind !== "memory");
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", ranksep: GAP, nodesep: GAP });
  for (const { id, kind } of steps) graph.setNode(key(id), { ...KINDS[kind].size });
  for (const [from, to] of orderings(edges)) {
    if (graph.hasNode(key(from)) && graph.hasNode(key(to))) graph.setEdge(key(from), key(to), {});
  }
  if (steps.length > 0) layout(graph);

  const positions = new Map<string, XYPosition>();
  for (const { id } of steps) {
    const { x, y, width, height } = graph.node(key(id));
    positions.set(id, { x: x - width / 2, y: top + y - height / 2 });
  }

  const { width = 0, height = 0 } = graph.graph();
  const poolWidth = KINDS.memory.size.width;
  missing
    .filter(({ kind }) => kind === "memory")
    .forEach(({ id }, index) => {
      const x = (width - poolWidth) / 2 + index * (poolWidth + GAP);
      positions.set(id, { x, y: top + height + GAP });
    });
  return positions;
}
