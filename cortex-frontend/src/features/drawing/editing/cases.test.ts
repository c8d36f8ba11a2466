import { beforeEach, expect, test } from "vitest";
import type { GraphNode } from "@/shared/api/types";
import { caseOf } from "../graph/cases";
import { waysOut } from "../graph/errorEdges";
import { useCanvas } from "../store/canvasStore";
import { showGraph } from "../store/fixtures";
import { connectFrom } from "./dropConnection";
import { connect, replaceBranch } from "./edits";

const branch = (id: string): GraphNode => ({
  id,
  kind: "branch",
  config: { cases: ["yes", "no"].map((label) => ({ label, when: { op: "contains" } })) },
});

const drawn = () =>
  useCanvas.getState().edges.map((edge) => `${edge.source}:${caseOf(edge)} ${edge.target}`);

beforeEach(() =>
  showGraph({ nodes: [branch("route"), branch("other"), { id: "a", kind: "agent" }], edges: [] }),
);

test("a connection takes the case of its port, and several cases can lead to one node", () => {
  for (const port of ["case-1", "output", "case-1"]) connectFrom({ nodeId: "route", port }, "a");
  expect(drawn()).toEqual(["route:no a", "route:else a"]);
});

test("one drawn backwards onto a branch takes the first case that leads nowhere", () => {
  connect("route", "other", "yes");
  connectFrom({ nodeId: "a", port: "input" }, "route");
  expect(drawn()).toEqual(["route:yes other", "route:no a"]);
});

test("renaming or deleting a case touches only its own edges", () => {
  for (const id of ["route", "other"]) for (const label of ["yes", "no"]) connect(id, "a", label);
  replaceBranch(branch("route"), "yes", "sure");
  replaceBranch(branch("route"), "no");
  expect(drawn()).toEqual(["route:sure a", "other:yes a", "other:no a"]);
});

test("the error port draws an error edge beside the usual one, but never to a pool", async () => {
  const nodes: GraphNode[] = [
    { id: "a", kind: "agent" },
    { id: "b", kind: "agent" },
    { id: "pool", kind: "memory" },
  ];
  await showGraph({ nodes });
  for (const port of ["output", "error", "error"]) connectFrom({ nodeId: "a", port }, "b");
  connectFrom({ nodeId: "a", port: "error" }, "pool");
  expect(drawn()).toEqual(["a:undefined b", "a:error b"]);
});

test("a branch's own case named “error” takes the error port's place", () => {
  const cases = [{ label: "error", when: { op: "contains" as const } }];
  expect(waysOut(branch("route"))).toEqual(["yes", "no", "else", "error"]);
  expect(waysOut({ id: "route", kind: "branch", config: { cases } })).toEqual(["error", "else"]);
});
