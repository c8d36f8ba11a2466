/** Every change to the open canvas. Those worth saving all pass through `edit`. */
import {
  applyEdgeChanges,
  applyNodeChanges,
  type EdgeChange,
  type NodeChange,
  type XYPosition,
} from "@xyflow/react";
import type { GraphEdge, GraphNode, NodeKind } from "@/api/types";
import { toast } from "@/ui/toasts";
import { findNode, useCanvas, type CanvasState } from "./canvasStore";
import { relabelEdges } from "./cases";
import { planConnection } from "./connections";
import { toFlowEdge, toFlowNode, type FlowEdge, type FlowNode } from "./flow";
import { KINDS } from "./kinds";

function edit(change: (canvas: CanvasState) => Partial<CanvasState>) {
  useCanvas.setState((canvas) => ({ ...change(canvas), edits: canvas.edits + 1 }));
}

export function renameCanvas(name: string) {
  edit(() => ({ name }));
}

export function changeNodes(changes: NodeChange<FlowNode>[]) {
  const apply = ({ nodes }: CanvasState) => ({ nodes: applyNodeChanges(changes, nodes) });
  // A drag is one edit, made when the node is put down.
  const lasting = changes.some(
    (change) => change.type === "remove" || (change.type === "position" && !change.dragging),
  );
  if (lasting) edit(apply);
  else useCanvas.setState(apply);
}

export function changeEdges(changes: EdgeChange<FlowEdge>[]) {
  const apply = ({ edges }: CanvasState) => ({ edges: applyEdgeChanges(changes, edges) });
  if (changes.some((change) => change.type === "remove")) edit(apply);
  else useCanvas.setState(apply);
}

export function addNode(kind: NodeKind, position: XYPosition): string {
  const taken = new Set(useCanvas.getState().nodes.map((node) => node.id));
  let number = 1;
  while (taken.has(`${kind}-${number}`)) number += 1;

  const id = `${kind}-${number}`;
  const name = number === 1 ? KINDS[kind].label : `${KINDS[kind].label} ${number}`;
  edit(({ nodes }) => ({ nodes: [...nodes, toFlowNode({ id, kind, name }, position)] }));
  select(id);
  return id;
}

export function replaceNode(spec: GraphNode) {
  edit(({ nodes }) => ({
    nodes: nodes.map((node) => (node.id === spec.id ? { ...node, data: { spec } } : node)),
  }));
}

/** Change a branch whose case `from` has a new label, or is gone, together with that case's edges. */
export function replaceBranch(spec: GraphNode, from: string, to?: string) {
  edit(({ nodes, edges }) => ({
    nodes: nodes.map((node) => (node.id === spec.id ? { ...node, data: { spec } } : node)),
    edges: relabelEdges(edges, spec.id, from, to),
  }));
}

export function replaceEdge(id: string, spec: GraphEdge) {
  edit(({ edges }) => ({
    edges: edges.map((edge) => (edge.id === id ? { ...edge, data: { spec } } : edge)),
  }));
}

/** Remove an edge, or a node with its edges. */
export function remove(id: string) {
  edit(({ nodes, edges }) => ({
    nodes: nodes.filter((node) => node.id !== id),
    edges: edges.filter((edge) => ![edge.id, edge.source, edge.target].includes(id)),
  }));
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
export function select(id: string | null) {
  const mark = <Item extends FlowNode | FlowEdge>(item: Item): Item =>
    Boolean(item.selected) === (item.id === id) ? item : { ...item, selected: item.id === id };
  useCanvas.setState(({ nodes, edges }) => ({ nodes: nodes.map(mark), edges: edges.map(mark) }));
}
