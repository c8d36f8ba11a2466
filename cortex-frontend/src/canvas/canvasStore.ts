import type { ApiError } from "@/api/client";
import type { GraphNode, NodeKind, NodeOf, Problem } from "@/api/types";
import { createReplaceable } from "@/ui/replaceableStore";
import type { Flow } from "./flow";
import { nameOf } from "./kinds";

/** What the user drew. What is happening in a run lives in the run store. */
export interface CanvasState extends Flow {
  id: string;
  name: string;
  revision: number;
  /** Counts changes worth saving. Selecting and measuring are not among them. */
  edits: number;
  savedEdits: number;
  saveError: ApiError | null;
  /** Why the server last refused to run this graph. */
  problems: Problem[];
}

export const useCanvas = createReplaceable<CanvasState>(() => ({
  id: "",
  name: "",
  revision: 0,
  nodes: [],
  edges: [],
  rest: {},
  edits: 0,
  savedEdits: 0,
  saveError: null,
  problems: [],
}));

export const isUnsaved = (canvas: CanvasState) => canvas.edits !== canvas.savedEdits;

export function findNode(canvas: CanvasState, id: string): GraphNode | undefined {
  return canvas.nodes.find((node) => node.id === id)?.data.spec;
}

export function nodeName(canvas: CanvasState, id: string): string {
  const node = findNode(canvas, id);
  return node ? nameOf(node) : id;
}

export const useNodeName = (id: string) => useCanvas((canvas) => nodeName(canvas, id));

export function firstOfKind<Kind extends NodeKind>(canvas: CanvasState, kind: Kind) {
  return canvas.nodes.find((node) => node.type === kind)?.data.spec as NodeOf<Kind> | undefined;
}

/** A canvas's own pool has the canvas's id. */
export const poolIdOf = (canvas: CanvasState, node: NodeOf<"memory">) =>
  node.config?.pool_id ?? canvas.id;

/** The id of the pool that a node stands for, if it stands for one. */
export function poolAt(canvas: CanvasState, nodeId: string): string | undefined {
  const node = findNode(canvas, nodeId);
  return node?.kind === "memory" ? poolIdOf(canvas, node) : undefined;
}
