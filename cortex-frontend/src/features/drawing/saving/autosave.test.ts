// @vitest-environment jsdom
import { beforeEach, expect, test, vi } from "vitest";
import type { Graph } from "@/shared/api/types";
import { serve, SUPPORT } from "@/shared/testing/fixtures";
import { renameCanvas, replaceNode, select } from "../editing/edits";
import { changeNodes } from "../editing/flowChanges";
import { undo } from "../editing/undo";
import { drawingOf } from "../graph/drawing";
import { toGraph } from "../graph/flow";
import { isUnsaved, nodeName, useCanvas } from "../store/canvasStore";
import { showGraph } from "../store/fixtures";
import { catchUp, flushCanvas, loadTheirs } from "./autosave";

const saved = (revision: number) => Response.json({ revision });
const settled = () => vi.waitFor(() => expect(isUnsaved(useCanvas.getState())).toBe(false));

beforeEach(async () => {
  await showGraph(SUPPORT);
  vi.useFakeTimers();
});

test("looking at a canvas never saves it", async () => {
  const sent = serve(() => saved(5));
  select("triage");
  changeNodes([{ type: "dimensions", id: "triage", dimensions: { width: 250, height: 140 } }]);
  expect(await flushCanvas()).toBe(true);
  await vi.runAllTimersAsync();
  expect(sent).toEqual([]);
});

test("a burst of edits is one save", async () => {
  const sent = serve(() => saved(5));
  renameCanvas("Bill");
  renameCanvas("Billing");
  await vi.runAllTimersAsync();
  await settled();
  expect(sent).toMatchObject([{ name: "Billing", revision: 4 }]);
});

test("an edit made during a save follows it, on the new revision", async () => {
  const sent = serve(() => saved(4 + sent.length));
  renameCanvas("First");
  const first = flushCanvas();
  renameCanvas("Second");
  expect(await Promise.all([first, flushCanvas()])).toEqual([true, true]);
  expect(sent).toMatchObject([
    { name: "First", revision: 4 },
    { name: "Second", revision: 5 },
  ]);
});

test("a save that fails keeps the change and is tried again", async () => {
  serve(() => Promise.reject(new TypeError("Failed to fetch")));
  renameCanvas("Billing");
  expect(await flushCanvas()).toBe(false);
  expect(useCanvas.getState().saveError?.message).toMatch(/can’t be reached/);

  serve(() => saved(5));
  await vi.runAllTimersAsync();
  await settled();
  expect(useCanvas.getState()).toMatchObject({ name: "Billing", revision: 5, saveError: null });
});

const renamed = (graph: Graph, id: string, name: string): Graph => ({
  ...graph,
  nodes: graph.nodes?.map((node) => (node.id === id ? { ...node, name } : node)),
});
const rename = (id: string, name: string) => replaceNode({ id, kind: "agent", name });
const names = () => ["triage", "knowledge"].map((id) => nodeName(useCanvas.getState(), id));
const answer = (graph: Graph, revision: number) =>
  Response.json({ name: "Support", graph, revision });
const refusal = () => Response.json({ code: "stale_canvas" }, { status: 409 });

test("a merged answer is taken in, and loses nothing typed meanwhile", async () => {
  rename("triage", "Sor");
  const merged = renamed(toGraph(useCanvas.getState()), "knowledge", "Theirs");
  const sent = serve(() => (sent.length === 1 ? answer(merged, 6) : saved(7)));
  const saving = flushCanvas();
  rename("triage", "Sorter");

  expect(await saving).toBe(true);
  expect(names()).toEqual(["Sorter", "Theirs"]);
  expect(sent[1]).toMatchObject({ revision: 6, graph: toGraph(useCanvas.getState()) });
  undo();
  expect(names()).toEqual(["triage", "Theirs"]);
});

test("typing during a save can clash with its answer, and is not saved over it", async () => {
  renameCanvas("Support 2");
  const theirs = renamed(toGraph(useCanvas.getState()), "triage", "Theirs");
  const sent = serve(() => answer(theirs, 6));
  const saving = flushCanvas();
  rename("triage", "Mine");

  expect(await saving).toBe(false);
  await vi.runAllTimersAsync();
  expect(sent).toHaveLength(1);
  expect(useCanvas.getState().clash?.nodeIds).toEqual(["triage"]);
  expect(names()[0]).toBe("Mine");
});

test("loading theirs gives up only what clashed", async () => {
  const theirs = renamed(toGraph(useCanvas.getState()), "triage", "Theirs");
  serve(({ method }) => (method === "GET" ? answer(theirs, 9) : refusal()));
  rename("triage", "Mine");
  rename("knowledge", "Also mine");
  expect(await flushCanvas()).toBe(false);

  await loadTheirs();
  const sent = serve(() => saved(10));
  expect(await flushCanvas()).toBe(true);
  expect(names()).toEqual(["Theirs", "Also mine"]);
  expect(sent).toMatchObject([{ revision: 9, overwrite: false }]);
});

test("a refusal that is no clash is merged here and saved again", async () => {
  const theirs = renamed(toGraph(useCanvas.getState()), "knowledge", "Theirs");
  const sent = serve(({ method }) => {
    if (method === "GET") return answer(theirs, 300);
    return sent.length === 1 ? refusal() : saved(301);
  });
  rename("triage", "Mine");
  expect(await flushCanvas()).toBe(true);
  expect(names()).toEqual(["Mine", "Theirs"]);
});

test("a revision from elsewhere is shown, and saves nothing", async () => {
  const { graph } = drawingOf(useCanvas.getState());
  serve(() => Response.json({ name: "Theirs", graph, revision: 5 }));
  await catchUp(5);
  expect(useCanvas.getState()).toMatchObject({ name: "Theirs", revision: 5, edits: 0, past: [] });
});

test("a revision from elsewhere leaves an unsaved edit, clashing or not", async () => {
  const { graph } = drawingOf(useCanvas.getState());
  const theirs = { ...graph, nodes: graph.nodes?.map((node) => ({ ...node, name: "Theirs" })) };
  renameCanvas("Mine");
  serve(() => Response.json({ name: "Support", graph: theirs, revision: 5 }));
  await catchUp(5);
  expect(nodeName(useCanvas.getState(), "triage")).toBe("Theirs");

  serve(() => Response.json({ name: "Clashing", graph: theirs, revision: 6 }));
  await catchUp(6);
  expect(useCanvas.getState()).toMatchObject({ name: "Mine", revision: 5 });
  expect(isUnsaved(useCanvas.getState())).toBe(true);
});

test("a viewer's edit changes nothing", () => {
  useCanvas.setState({ role: "viewer" });
  renameCanvas("Mine");
  expect(useCanvas.getState()).toMatchObject({ name: "Support", edits: 0 });
});
