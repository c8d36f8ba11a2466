import { beforeEach, expect, test, vi } from "vitest";
import type { Graph } from "@/shared/api/types";
import { toGraph } from "../graph/flow";
import { useCanvas } from "../store/canvasStore";
import { showGraph } from "../store/fixtures";
import { duplicateSelection, insertCopies, selectedGraph } from "./copies";
import { removeSelection, select, selectAll, selectMany } from "./edits";
import { freshId } from "./nodeNames";

const CHAIN: Graph = {
  nodes: [
    { id: "start", kind: "trigger" },
    { id: "draft", kind: "agent", name: "Draft" },
    { id: "edit", kind: "agent", config: { prompt: "{{draft}} {{start}} {{input}} {draft}" } },
  ],
  edges: [
    { kind: "message", source: "start", target: "draft" },
    { kind: "message", source: "draft", target: "edit", id: "e1" },
  ],
};

const graph = () => toGraph(useCanvas.getState()) as Required<Graph>;

beforeEach(async () => {
  await showGraph(CHAIN);
  vi.useFakeTimers();
});

test("copies get ids, names, edges and variables of their own", () => {
  selectMany(["draft", "edit"]);
  duplicateSelection();
  const [, original, , draft, edit] = graph().nodes;

  expect(new Set(graph().nodes.map(({ id }) => id)).size).toBe(5);
  expect(draft?.name).toBe("Draft 2");
  expect(draft?.position?.y).toBeGreaterThan((original?.position?.y ?? 0) + 140);
  expect(edit?.config).toEqual({ prompt: `{{${draft?.id}}} {{start}} {{input}} {draft}` });
  expect(graph().edges.slice(2)).toEqual([
    { kind: "message", source: draft?.id, target: edit?.id },
  ]);
  expect(selectedGraph()?.nodes).toEqual([draft, edit]);
});

test("fields in texts and keys in code follow the copies too", async () => {
  const code = (id?: string) => `inputs['${id}']["draft"] + inputs.get("${id}") + other["draft"]`;
  await showGraph({
    nodes: [
      { id: "draft", kind: "agent" },
      { id: "note", kind: "text", config: { text: "{{draft.items.0}} {{input.draft}}" } },
      { id: "sum", kind: "code", config: { code: code("draft") } },
    ],
  });
  selectAll();
  duplicateSelection();
  const [draft, note, sum] = graph().nodes.slice(3);

  expect(note?.config).toEqual({ text: `{{${draft?.id}.items.0}} {{input.draft}}` });
  expect(sum?.config).toEqual({ code: code(draft?.id) });
});

test("a node that is cut and pasted keeps its id, once, and only on its own canvas", () => {
  select("draft");
  const cut = selectedGraph() as Graph;
  removeSelection();
  insertCopies({ ...cut, copied_from: "another canvas" });
  insertCopies(cut);
  insertCopies(cut);

  const fresh = expect.stringMatching(/^draft-/);
  expect(graph().nodes.map(({ id }) => id)).toEqual(["start", "edit", fresh, "draft", fresh]);
});

test("a canvas's own trigger stands in for a copied one", async () => {
  selectAll();
  const copied = selectedGraph() as Graph;
  await showGraph({ nodes: [{ id: "begin", kind: "trigger" }] });
  insertCopies(copied);

  expect(graph().nodes.map(({ kind }) => kind)).toEqual(["trigger", "agent", "agent"]);
  expect(graph().edges[0]?.source).toBe("begin");
  expect(JSON.stringify(graph())).toContain("{{begin}}");

  await showGraph({});
  insertCopies(copied);
  expect(graph().nodes).toHaveLength(3);
});

test("a trigger alone is not duplicated", () => {
  select("start");
  duplicateSelection();
  expect(useCanvas.getState().edits).toBe(0);
});

test("ids stay valid and short however often they are copied", () => {
  expect(freshId(freshId("triage"))).toMatch(/^triage-\w{5}$/);
  expect(freshId("x".repeat(64)).length).toBeLessThanOrEqual(64);
});
