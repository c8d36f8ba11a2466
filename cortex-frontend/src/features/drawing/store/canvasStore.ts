import { isViewer } from "@/features/workspaces/roles";
import type { ApiError } from "@/shared/api/client";
import type { CanvasEntry, IdleSetting, NodeKind, NodeOf, Problem, Role } from "@/shared/api/types";
import { createReplaceable } from "@/shared/ui/replaceableStore";
import { caseOf } from "../graph/cases";
import { ERROR, hasErrorPort } from "../graph/errorEdges";
import { toGraph, type Flow, type FlowEdge, type FlowNode } from "../graph/flow";
import { nameOf } from "../graph/kinds";
import type { Drawing } from "../graph/merge";

export interface UndoStep {
  before: Drawing;
  after: Drawing;
}

/** What the user drew. What is happening in a run lives in the run store. */
export interface CanvasState extends Flow {
  id: string;
  name: string;
  revision: number;
  orgId: string | null;
  role: Role;
  /** Counts changes worth saving. Selecting and measuring are not among them. */
  edits: number;
  savedEdits: number;
  saveError: ApiError | null;
  /** The drawing as of `revision`. */
  saved: Drawing;
  /** A change that clashes with one made elsewhere. Nothing is saved until the user settles it. */
  clash: { nodeIds: string[]; base: Drawing } | null;
  past: UndoStep[];
  future: UndoStep[];
  /** Why this graph can't run. */
  problems: Problem[];
  /** Settings that have no effect. */
  idleSettings: IdleSetting[];
  /** Run was pressed and refused, so even problems of a half-drawn graph are shown. */
  refused: boolean;
}

export const useCanvas = createReplaceable<CanvasState>(() => ({
  id: "",
  name: "",
  revision: 0,
  orgId: null,
  role: "owner",
  nodes: [],
  edges: [],
  rest: {},
  edits: 0,
  savedEdits: 0,
  saveError: null,
  saved: { name: "", graph: {} },
  clash: null,
  past: [],
  future: [],
  problems: [],
  idleSettings: [],
  refused: false,
}));

type Opened = Pick<CanvasEntry, "id" | "name" | "revision" | "role" | "org_id">;

export function showCanvas(canvas: Opened, flow: Flow) {
  const { id, name, revision, role, org_id: orgId } = canvas;
  const saved = { name, graph: toGraph(flow) };
  useCanvas.setState({
    ...useCanvas.getInitialState(),
    id,
    name,
    revision,
    role,
    orgId,
    saved,
    ...flow,
  });
}

export const closeCanvas = () => useCanvas.setState(useCanvas.getInitialState());

export const useViewOnly = () => useCanvas(isViewer);

/** A smaller canvas keeps every card in the page, where Tab and a screen reader can reach it. */
export const isLarge = ({ nodes }: CanvasState) => nodes.length > 300;

export const isStuck = (canvas: CanvasState) => Boolean(canvas.saveError ?? canvas.clash);

export const isUnsaved = (canvas: CanvasState) => canvas.edits !== canvas.savedEdits;

// Every card and edge does these look-ups at every step of a drag, so they are indexed.
function indexed<Item, Index>(make: (items: Item[]) => Index) {
  const made = new WeakMap<Item[], Index>();
  return (items: Item[]) => {
    const index = made.get(items) ?? make(items);
    made.set(items, index);
    return index;
  };
}

const specs = indexed((nodes: FlowNode[]) => new Map(nodes.map(({ id, data }) => [id, data.spec])));
const pooled = indexed(
  (edges: FlowEdge[]) =>
    new Set(edges.filter(({ type }) => type === "memory").map(({ source }) => source)),
);
const withErrorCase = indexed(
  (edges: FlowEdge[]) =>
    new Set(edges.filter((edge) => caseOf(edge) === ERROR).map(({ source }) => source)),
);
const firstProblems = indexed(
  (problems: Problem[]) =>
    new Map(
      problems.toReversed().flatMap(({ node_ids, message }) => node_ids.map((id) => [id, message])),
    ),
);

const firstIdleSettings = indexed(
  (idle: IdleSetting[]) =>
    new Map(idle.toReversed().map(({ node_id, message }) => [node_id, message])),
);

export const findNode = ({ nodes }: CanvasState, id: string) => specs(nodes).get(id);

export const usesPool = ({ edges }: CanvasState, id: string) => pooled(edges).has(id);

export const hasErrorEdge = (canvas: CanvasState, id: string) =>
  withErrorCase(canvas.edges).has(id) && hasErrorPort(findNode(canvas, id));

export const problemAt = ({ problems }: CanvasState, id: string) => firstProblems(problems).get(id);

export const idleSettingAt = ({ idleSettings }: CanvasState, id: string) =>
  firstIdleSettings(idleSettings).get(id);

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

/** The ids of the pools that the canvas has nodes for. */
export const drawnPools = (canvas: CanvasState) => [
  ...new Set(canvas.nodes.flatMap(({ id }) => poolAt(canvas, id) ?? [])),
];
