import { graphlib, layout } from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/react";
import type { GraphNode } from "@/shared/api/types";
import { caseOf, leavesByCase } from "./cases";
import { ERROR, waysOut } from "./errorEdges";
import type { FlowEdge } from "./flow";
import { KINDS, sizeOf } from "./kinds";
import { orderings } from "./runOrder";

const GAP = 72;

/** Positions for nodes that have none: left to right in running order, with pools underneath. */
export function placeMissing(nodes: GraphNode[], edges: FlowEdge[]): Map<string, XYPosition> {
  const missing = nodes.filter((node) => !node.position);
  const top = Math.max(
    0,
    ...nodes.map((node) => (node.position ? node.position.y + sizeOf(node).height + GAP : 0)),
  );

  // Dagre keys plain objects by name, where an id such as "constructor" would be taken.
  const key = (id: string) => `node:${id}`;
  const steps = missing.filter(({ kind }) => kind !== "memory");
  // Nodes take every second rank, leaving the ranks between them for the ports of branches.
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", ranksep: GAP / 2, nodesep: GAP });
  for (const node of steps) graph.setNode(key(node.id), { ...sizeOf(node) });
  for (const [from, to] of orderings(edges)) {
    if (graph.hasNode(key(from)) && graph.hasNode(key(to))) {
      graph.setEdge(key(from), key(to), { minlen: 2 });
    }
  }

  // Dagre knows no ports, so each case is a point of its own, kept in the order of the cases.
  const constraints: { left: string; right: string }[] = [];
  const fallingBack = new Set(
    edges.filter((edge) => caseOf(edge) === ERROR).map(({ source }) => source),
  );
  for (const node of steps) {
    if (node.kind !== "branch" && !fallingBack.has(node.id)) continue;
    let above: string | undefined;
    for (const [place, label] of waysOut(node).entries()) {
      const port = `port:${node.id}:${place}`;
      const targets = edges
        .filter((edge) => leavesByCase(edge, node.id, label) && graph.hasNode(key(edge.target)))
        .map(({ target }) => key(target));
      if (targets.length === 0) continue;
      // A card's height between them keeps a fallback clear of the edge that passes it by.
      graph.setNode(port, { width: 0, height: node.kind === "branch" ? 0 : sizeOf(node).height });
      graph.setEdge(key(node.id), port, { weight: targets.length + 1 });
      for (const target of targets)
        graph.removeEdge(key(node.id), target).setEdge(port, target, {});
      if (above) constraints.push({ left: above, right: port });
      above = port;
    }
  }
  try {
    if (steps.length > 0) layout(graph, { constraints });
  } catch {
    // Dagre recurses along each path, and a very long one overflows the stack.
    return inRows(missing, top);
  }

  const positions = new Map<string, XYPosition>();
  for (const { id } of steps) {
    const { x, y, width, height } = graph.node(key(id));
    positions.set(id, { x: x - width / 2, y: top + y - height / 2 });
  }

  // Each pool goes under the middle of its agents, or as near to it as the others leave room for.
  const { width = 0, height = 0 } = graph.graph();
  const poolWidth = KINDS.memory.size.width;
  const pools = missing
    .filter(({ kind }) => kind === "memory")
    .map(({ id }) => {
      const middles = edges
        .filter(({ source, target }) => target === id && positions.has(source))
        .map(({ source }) => graph.node(key(source)).x);
      const middle = middles.length ? (Math.min(...middles) + Math.max(...middles)) / 2 : width / 2;
      return { id, x: middle - poolWidth / 2 };
    })
    .sort((a, b) => a.x - b.x);
  let free = -Infinity;
  for (const { id, x } of pools) {
    positions.set(id, { x: Math.max(x, free), y: top + Math.max(0, height) + GAP });
    free = Math.max(x, free) + poolWidth + GAP;
  }
  return positions;
}

function inRows(nodes: GraphNode[], top: number): Map<string, XYPosition> {
  const columns = Math.ceil(Math.sqrt(nodes.length));
  const room = (side: "width" | "height") =>
    GAP + Math.max(...nodes.map((node) => sizeOf(node)[side]));
  const [width, height] = [room("width"), room("height")];
  return new Map(
    nodes.map(({ id }, index) => [
      id,
      { x: (index % columns) * width, y: top + Math.floor(index / columns) * height },
    ]),
  );
}

export const placeAll = (nodes: GraphNode[], edges: FlowEdge[]) =>
  placeMissing(
    nodes.map((node) => ({ ...node, position: undefined })),
    edges,
  );
