/** Copies of nodes. On the clipboard they are a graph like any other, as JSON. */
import type { XYPosition } from "@xyflow/react";
import type { Graph } from "@/shared/api/types";
import { toast } from "@/shared/ui/toasts";
import { drawingOf, redraw } from "../graph/drawing";
import { toFlowNode, toGraph } from "../graph/flow";
import { nameOf } from "../graph/kinds";
import { boundsOf, freeSpot } from "../graph/positions";
import { findNode, firstOfKind, useCanvas } from "../store/canvasStore";
import { showNodes } from "../store/viewRequests";
import { selectMany } from "./edits";
import { freshId, freshName } from "./nodeNames";
import { withReferencesTo } from "./references";
import { edit } from "./undo";

/** A graph on the clipboard, which remembers the canvas that it came from. */
export type Clipping = Graph & { copied_from?: string };

/** The selected nodes, with the edges among them. */
export function selectedGraph(): Clipping | undefined {
  const canvas = useCanvas.getState();
  const nodes = canvas.nodes.filter((node) => node.selected);
  const ids = new Set(nodes.map(({ id }) => id));
  const edges = canvas.edges.filter(({ source, target }) => ids.has(source) && ids.has(target));
  if (nodes.length === 0) return undefined;
  return { ...toGraph({ nodes, edges, rest: { format: 1 } }), copied_from: canvas.id };
}

export function duplicateSelection() {
  const graph = selectedGraph();
  if (graph) insertCopies(graph);
}

export const refuseSecondTrigger = () =>
  toast({
    tone: "info",
    title: "A canvas has one trigger",
    detail: "This one already has its own.",
  });

/**
 * Add copies of a graph's nodes, near `centre` or else below the originals. A canvas has only one
 * trigger, so a copied trigger's edges go to the existing one. A node that comes back to the
 * canvas it was cut from keeps its id, by which other nodes still name it.
 */
export function insertCopies(clipping: Clipping, centre?: XYPosition) {
  const { nodes = [], edges = [], copied_from } = clipping;
  const canvas = useCanvas.getState();
  const ids = new Map<string, string>();
  const originals = [];
  let triggerId = firstOfKind(canvas, "trigger")?.id;
  for (const node of nodes) {
    const standIn = node.kind === "trigger" ? triggerId : undefined;
    const comesBack = copied_from === canvas.id && !findNode(canvas, node.id);
    const id = standIn ?? (comesBack ? node.id : freshId(node.id));
    ids.set(node.id, id);
    if (node.kind === "trigger") triggerId = id;
    if (!standIn)
      originals.push({ ...toFlowNode(node, node.position ?? { x: 0, y: 0 }), copyId: id });
  }
  if (originals.length === 0) return refuseSecondTrigger();

  const box = boundsOf(originals);
  const corner = centre && { x: centre.x - box.width / 2, y: centre.y - box.height / 2 };
  const spot = freeSpot({ ...box, ...corner }, canvas.nodes);
  const names = new Set(canvas.nodes.map(({ data }) => nameOf(data.spec)));
  const copies = originals.map(({ copyId, position: { x, y }, data: { spec } }) => {
    const name = freshName(nameOf(spec), names);
    names.add(name);
    const position = { x: Math.round(x - box.x + spot.x), y: Math.round(y - box.y + spot.y) };
    return { ...withReferencesTo(ids, spec), id: copyId, name, position };
  });
  const links = edges.flatMap((edge) => {
    const [source, target] = [ids.get(edge.source), ids.get(edge.target)];
    return source && target ? [{ ...edge, id: undefined, source, target }] : [];
  });

  const { name, graph } = drawingOf(canvas);
  graph.nodes?.push(...copies);
  graph.edges?.push(...links);
  edit(() => redraw(canvas, { name, graph }));
  selectMany(copies.map(({ id }) => id));
  showNodes(copies.map(({ id }) => id));
}
