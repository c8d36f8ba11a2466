/** What React Flow reports: drags, nudges, selections and measurements. */
import {
  applyEdgeChanges,
  applyNodeChanges,
  type EdgeChange,
  type NodeChange,
  type XYPosition,
} from "@xyflow/react";
import { drawingOf } from "../graph/drawing";
import type { FlowEdge, FlowNode } from "../graph/flow";
import { useCanvas, type CanvasState } from "../store/canvasStore";
import { edit } from "./undo";

/** Where the nodes that are being dragged were picked up. */
const pickedUp = new Map<string, XYPosition>();

export function changeNodes(changes: NodeChange<FlowNode>[]) {
  const canvas = useCanvas.getState();
  const apply = ({ nodes }: CanvasState) => ({ nodes: applyNodeChanges(changes, nodes) });
  const moves = changes.filter((change) => change.type === "position");

  if (moves.some((move) => move.dragging)) {
    if (!canvas.nodes.some((node) => node.dragging)) {
      pickedUp.clear();
      const moving = new Set(moves.map(({ id }) => id));
      for (const { id, position } of canvas.nodes) if (moving.has(id)) pickedUp.set(id, position);
    }
    useCanvas.setState(apply);
  } else if (moves.length > 0 && canvas.nodes.some((node) => node.dragging)) {
    // A drag is one edit, made when the node is put down.
    edit(apply, { before: drawingOf({ ...canvas, nodes: movedTo(canvas.nodes, pickedUp) }) });
  } else if (moves.length > 0) {
    edit(apply, { topic: `nudging ${moves.map(({ id }) => id)}` });
  } else {
    useCanvas.setState(apply);
  }
}

export const movedTo = (nodes: FlowNode[], positions: Map<string, XYPosition>) =>
  nodes.map((node) => ({ ...node, position: positions.get(node.id) ?? node.position }));

export function changeEdges(changes: EdgeChange<FlowEdge>[]) {
  useCanvas.setState(({ edges }) => ({ edges: applyEdgeChanges(changes, edges) }));
}
