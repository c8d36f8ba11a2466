/** Converts between saved drawings and the nodes and edges on screen. */
import type { Graph } from "@/shared/api/types";
import { sameJson } from "@/shared/format/json";
import { toFlowEdge, toFlowNode, toGraph, type Flow } from "./flow";
import { edgeKey, keyed, type Drawing } from "./merge";

type Drawn = Flow & { name: string };

export const drawingOf = (canvas: Drawn): Drawing => ({
  name: canvas.name,
  graph: toGraph(canvas),
});

export async function toFlow({ nodes = [], edges = [], ...rest }: Graph): Promise<Flow> {
  const pools = new Set(nodes.filter(({ kind }) => kind === "memory").map(({ id }) => id));
  const flowEdges = edges.map((spec) => toFlowEdge(spec, pools.has(spec.source)));
  const computed = nodes.every((node) => node.position)
    ? undefined
    : (await import("./layout")).placeMissing(nodes, flowEdges);
  return {
    nodes: nodes.map((spec) =>
      toFlowNode(spec, spec.position ?? computed?.get(spec.id) ?? { x: 0, y: 0 }),
    ),
    edges: flowEdges,
    rest,
  };
}

/** The graph as it would be on screen, where every node has a position. */
export const withPositions = async (graph: Graph) => toGraph(await toFlow(graph));

/** Show a new drawing. Unchanged nodes and edges keep their identity and their selection. */
export function redraw(canvas: Drawn, { name, graph }: Drawing): Drawn {
  const { nodes = [], edges = [], ...rest } = graph;
  const oldNodes = new Map(canvas.nodes.map((node) => [node.id, node]));
  const oldEdges = keyed(canvas.edges, ({ data }) => edgeKey(data.spec));
  const pools = new Set(nodes.filter(({ kind }) => kind === "memory").map(({ id }) => id));

  return {
    name,
    rest,
    nodes: nodes.map((spec) => {
      const old = oldNodes.get(spec.id);
      if (old && sameJson({ ...old.data.spec, position: old.position }, spec)) return old;
      return { ...old, ...toFlowNode(spec, spec.position ?? { x: 0, y: 0 }) };
    }),
    edges: [...keyed(edges, edgeKey)].map(([key, spec]) => {
      const old = oldEdges.get(key);
      if (!old) return toFlowEdge(spec, pools.has(spec.source));
      return sameJson(old.data.spec, spec) ? old : { ...old, data: { spec } };
    }),
  };
}
