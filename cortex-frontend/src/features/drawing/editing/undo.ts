/**
 * Undo and redo. Undoing applies the reverse of one change instead of restoring a snapshot, so
 * changes from other tabs stay.
 */
import { isViewer } from "@/features/workspaces/roles";
import { sameJson } from "@/shared/format/json";
import { toast } from "@/shared/ui/toasts";
import { drawingOf, redraw } from "../graph/drawing";
import { applyChange, type Drawing } from "../graph/merge";
import { nodeName, useCanvas, type CanvasState, type UndoStep } from "../store/canvasStore";
import { showNodes } from "../store/viewRequests";

const MOST_STEPS = 200;
const PAUSE_MS = 1_500;

/** The newest undo step, while further edits can still be merged into it. */
let open: { step: UndoStep; topic?: string; at: number } | undefined;
let inGesture = false;

interface Options {
  /** Edits on one topic that follow each other without a pause, as in typing, are one step. */
  topic?: string;
  /** The drawing before the edit, when the screen already shows part of it, as after a drag. */
  before?: Drawing;
}

/** Make a change that is saved, and can be undone. */
export function edit(change: (canvas: CanvasState) => Partial<CanvasState>, options: Options = {}) {
  const canvas = useCanvas.getState();
  if (isViewer(canvas)) return;
  const changed = { ...canvas, ...change(canvas) };
  const step = { before: options.before ?? drawingOf(canvas), after: drawingOf(changed) };
  if (sameJson(step.before, step.after)) return useCanvas.setState(changed);

  const { topic } = options;
  const past = [...canvas.past];
  const last = open?.step === past.at(-1) ? open : undefined;
  const continues = topic && last?.topic === topic && Date.now() - last.at < PAUSE_MS;
  if (last && (inGesture || continues)) {
    past.pop();
    // Keep changes that arrived from another tab out of the merged step.
    step.before = applyChange(step.before, last.step.after, last.step.before).drawing;
  }
  open = { step, topic: inGesture ? last?.topic : topic, at: Date.now() };
  // All that one click or key does, such as adding a node and connecting it, is one step.
  inGesture = true;
  queueMicrotask(() => (inGesture = false));

  useCanvas.setState({
    ...changed,
    edits: canvas.edits + 1,
    past: [...past, step].slice(-MOST_STEPS),
    future: [],
  });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

function travel(from: "past" | "future", to: "past" | "future") {
  const canvas = useCanvas.getState();
  // Typing a letter and deleting it again leaves a step in which nothing changes.
  const place = canvas[from].findLastIndex(({ before, after }) => !sameJson(before, after));
  const step = canvas[from][place];
  open = undefined;
  useCanvas.setState({ [from]: canvas[from].slice(0, Math.max(place, 0)) });
  if (!step) return;

  const before = drawingOf(canvas);
  const { drawing: after, clash } = applyChange(before, step.after, step.before);
  const verb = from === "past" ? "undone" : "redone";
  if (sameJson(before, after)) return explain(`That step can’t be ${verb}`, clash);
  if (clash) explain(`Only part of that step was ${verb}`, clash);

  const drawn = redraw(canvas, after);
  useCanvas.setState({
    ...drawn,
    edits: canvas.edits + 1,
    [to]: [...canvas[to], { before, after }],
  });
  const changed = drawn.nodes.filter((node) => !canvas.nodes.includes(node));
  if (changed.length > 0) showNodes(changed.map(({ id }) => id));
}

function explain(title: string, [nodeId]: string[] = []) {
  const what = nodeId ? `“${nodeName(useCanvas.getState(), nodeId)}”` : "It";
  const detail = `${what} has been changed since, in another tab or by someone else.`;
  toast({ key: "history", tone: "info", lasting: true, title, detail });
}
