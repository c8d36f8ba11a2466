import { useShallow } from "zustand/shallow";
import { useCanvas, type CanvasState } from "@/features/drawing/store/canvasStore";
import { useConflictPanelOpen } from "@/features/memory/conflicts/canvasConflicts";
import { ConflictPanel } from "@/features/memory/conflicts/ConflictPanel";
import { EdgeInspector } from "./EdgeInspector";
import { NodeInspector } from "./NodeInspector";

/** The panel on the right: the conflicts, or else the one selected node or edge. */
export function Inspector() {
  const { node, edge } = useCanvas(useShallow(onlySelection));
  const conflictsOpen = useConflictPanelOpen();

  if (conflictsOpen) return <ConflictPanel />;
  if (node) return <NodeInspector key={node.id} spec={node} />;
  if (edge) return <EdgeInspector key={edge.id} edge={edge} />;
  return null;
}

function onlySelection(canvas: CanvasState) {
  const nodes = canvas.nodes.filter((node) => node.selected);
  const edges = canvas.edges.filter((edge) => edge.selected);
  return nodes.length + edges.length === 1 ? { node: nodes[0]?.data.spec, edge: edges[0] } : {};
}
