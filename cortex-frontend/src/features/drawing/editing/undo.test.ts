import { beforeEach, expect, test, vi } from "vitest";
import { serve, SUPPORT } from "@/shared/testing/fixtures";
import { toastManager } from "@/shared/ui/toasts";
import { drawingOf, redraw } from "../graph/drawing";
import { findNode, useCanvas } from "../store/canvasStore";
import { showGraph } from "../store/fixtures";
import { addNode, connect, removeSelection, replaceNode, select } from "./edits";
import { changeNodes } from "./flowChanges";
import { redo, undo } from "./undo";

const drawing = () => drawingOf(useCanvas.getState());
const steps = () => useCanvas.getState().past.length;

/** Type a prompt, each letter in an event of its own. */
async function type(id: string, text: string) {
  for (let end = 1; end <= text.length; end++) {
    replaceNode({ id, kind: "agent", config: { prompt: text.slice(0, end) } });
    await vi.advanceTimersByTimeAsync(100);
  }
}

beforeEach(async () => {
  await showGraph(SUPPORT);
  serve(() => Response.json({ revision: useCanvas.getState().revision + 1 }));
  vi.useFakeTimers();
});

test("a drag is one step", async () => {
  const before = drawing();
  for (const [x, dragging] of [
    [10, true],
    [20, true],
    [20, false],
  ] as const) {
    changeNodes([{ type: "position", id: "triage", position: { x, y: 0 }, dragging }]);
    await Promise.resolve();
  }
  const after = drawing();
  expect(steps()).toBe(1);
  undo();
  expect(drawing()).toEqual(before);
  redo();
  expect(drawing()).toEqual(after);
});

test("typing is one step until a pause or another node", async () => {
  await type("triage", "Sort");
  await type("knowledge", "Look");
  expect(steps()).toBe(2);
  await vi.advanceTimersByTimeAsync(2_000);
  await type("knowledge", "Find");
  undo();
  expect(findNode(useCanvas.getState(), "knowledge")?.config).toEqual({ prompt: "Look" });
});

test("all that one gesture does is one step, and a new edit ends redoing", async () => {
  const before = drawing();
  connect("triage", addNode("output", { x: 0, y: 0 }));
  undo();
  expect(drawing()).toEqual(before);
  await type("triage", "S");
  expect(useCanvas.getState().future).toEqual([]);
});

test("a deleted node comes back in its place, with its edges", () => {
  const before = drawing();
  select("triage");
  removeSelection();
  expect(drawing().graph.edges).toHaveLength(3);
  undo();
  expect(drawing()).toEqual(before);
});

test("undo keeps a node that another tab has since connected", () => {
  const id = addNode("output", { x: 0, y: 0 });
  const theirs = drawing();
  theirs.graph.edges?.push({ kind: "message", source: "triage", target: id });
  useCanvas.setState((canvas) => redraw(canvas, theirs));
  undo();
  expect(drawing()).toEqual(theirs);
});

test("undo says so when another tab has overwritten its step, and takes back no older one", async () => {
  const shown = vi.spyOn(toastManager, "add");
  await type("knowledge", "Look");
  await type("triage", "Sort");
  const theirs = structuredClone(drawing());
  const triage = theirs.graph.nodes?.find(({ id }) => id === "triage");
  Object.assign(triage ?? {}, { config: { prompt: "Theirs" } });
  useCanvas.setState((canvas) => redraw(canvas, theirs));

  undo();

  expect(drawing()).toEqual(theirs);
  expect(shown.mock.lastCall?.[0].data).toMatchObject({ title: "That step can’t be undone" });
  undo();
  expect(findNode(useCanvas.getState(), "knowledge")?.config).toBeUndefined();
});
