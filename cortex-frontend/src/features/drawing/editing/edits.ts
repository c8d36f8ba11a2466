/** Changes to the open canvas. Those worth saving all pass through `edit`. */
import type { XYPosition } from "@xyflow/react";
import type { GraphEdge, GraphNode, NodeKind, NodeOf } from "@/shared/api/types";
import { toast } from "@/shared/ui/toasts";
import { relabelEdges } from "../graph/cases";
import { changedFields } from "../graph/differences";
import { toFlowEdge, toFlowNode, type FlowEdge, type FlowNode } from "../graph/flow";
import { KINDS, nameOf } from "../graph/kinds";
import { findNode, useCanvas } from "../store/canvasStore";
import { planConnection } from "./connections";
import { freshId, freshName } from "./nodeNames";
import { edit } from "./undo";

export function renameCanvas(name: string) {
  edit(() => ({ name }));
}

export function addNode(kind: NodeKind, position: XYPosition): string {
  const { nodes } = useCanvas.getState();
  const id = freshId(kind);
  const name = freshName(KINDS[kind].label, new Set(nodes.map(({ data }) => nameOf(data.spec))));
  edit(() => ({ nodes: [...nodes, toFlowNode({ id, kind, name }, position)] }));
  select(id);
  return id;
}

export function replaceNode(spec: GraphNode) {
  const fields = changedFields(findNode(useCanvas.getState(), spec.id), spec);
  edit(
    ({ nodes }) => ({
      nodes: nodes.map((node) =>
        node.id === spec.id ? { ...node, ...toFlowNode(spec, node.position) } : node,
      ),
    }),
    { topic: `${spec.id} ${fields}` },
  );
}

type Configurable = NodeOf<Exclude<NodeKind, "output">>;

/** A field set to undefined goes back to its default. */
export function configure<Spec extends Configurable>(spec: Spec, change: Spec["config"]) {
  replaceNode({ ...spec, config: { ...spec.config, ...change } });
}

/** Change a branch whose case `from` has a new label, or is gone, together with that case's edges. */
export function replaceBranch(spec: GraphNode, from: string, to?: string) {
  edit(
    ({ nodes, edges }) => ({
      nodes: nodes.map((node) => (node.id === spec.id ? { ...node, data: { spec } } : node)),
      edges: relabelEdges(edges, spec.id, from, to),
    }),
    { topic: to === undefined ? undefined : `${spec.id} case label` },
  );
}

export function replaceEdge(id: string, spec: GraphEdge) {
  edit(({ edges }) => ({
    edges: edges.map((edge) => (edge.id === id ? { ...edge, data: { spec } } : edge)),
  }));
}

/** Remove an edge, or a node with its edges. */
export function removeNodeOrEdge(id: string) {
  edit(({ nodes, edges }) => ({
    nodes: nodes.filter((node) => node.id !== id),
    edges: edges.filter((edge) => ![edge.id, edge.source, edge.target].includes(id)),
  }));
}

export function removeSelection() {
  edit(({ nodes, edges }) => {
    const gone = new Set(nodes.filter((node) => node.selected).map(({ id }) => id));
    return {
      nodes: nodes.filter((node) => !node.selected),
      edges: edges.filter(
        ({ selected, source, target }) => !selected && !gone.has(source) && !gone.has(target),
      ),
    };
  });
}

/** Join two nodes, or tell the user why they can't be joined. */
export function connect(fromId: string, toId: string, byCase?: string) {
  const canvas = useCanvas.getState();
  const from = findNode(canvas, fromId);
  const to = findNode(canvas, toId);
  if (!from || !to) return;

  const { edge, refusal } = planConnection(from, to, canvas.edges, byCase);
  if (edge) edit(({ edges }) => ({ edges: [...edges, toFlowEdge(edge)] }));
  else refuseConnection(refusal);
}

export function refuseConnection(reason: string) {
  toast({ tone: "error", title: "Can’t connect these", detail: reason });
}

/** Select one node or edge, or nothing. */
export const select = (id: string | null) => selectMany(id ? [id] : []);

export const selectAll = () => selectMany(useCanvas.getState().nodes.map(({ id }) => id));

export function selectMany(ids: string[]) {
  const wanted = new Set(ids);
  const mark = <Item extends FlowNode | FlowEdge>(item: Item): Item =>
    Boolean(item.selected) === wanted.has(item.id) ? item : { ...item, selected: !item.selected };
  useCanvas.setState(({ nodes, edges }) => ({ nodes: nodes.map(mark), edges: edges.map(mark) }));
}
