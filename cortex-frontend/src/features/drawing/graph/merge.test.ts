import { expect, test } from "vitest";
import type { GraphNode } from "@/shared/api/types";
import { applyChange, type Drawing } from "./merge";

const drawingWith = (node: GraphNode): Drawing => ({
  name: "",
  graph: { nodes: [node], edges: [] },
});

/** "a=1 b=2" has the case "a" for texts that contain "1", and so on. */
function withCases(text: string) {
  const pairs = text.split(" ").map((word) => word.split("="));
  const cases = pairs.map(([label, value]) => ({
    label,
    when: { op: "contains", value } as const,
  }));
  return drawingWith({ id: "route", kind: "branch", config: { cases } });
}

const withFiles = (attachment_ids?: string[]) =>
  drawingWith({ id: "start", kind: "trigger", config: { attachment_ids } });

test.each([
  ["a=9 b=2", "a=1 b=8", "a=9 b=8"],
  ["x=1 b=2", "a=9 y=2", "x=9 y=2"],
  ["a=1 b=2 c=3", "a=1 b=2 d=4", "a=1 b=2 d=4 c=3"],
  ["b=2", "a=1 b=8", "b=8"],
  ["a=9 b=2", "b=2 a=1", "b=2 a=9"],
  ["a=9 b=2", "a=8 b=2", null],
  ["a=1", "a=1 b=8", null],
  ["x=1 b=2", "a=1 b=2 x=3", null],
])("the cases %s here and %s elsewhere become %s", (mine, theirs, merged) => {
  expect(applyChange(withCases(mine), withCases("a=1 b=2"), withCases(theirs))).toEqual({
    drawing: withCases(merged ?? mine),
    clash: merged ? undefined : ["route"],
  });
});

test("files that each side attached are all kept, and undoing takes off only one's own", () => {
  const both = withFiles(["theirs", "mine"]);
  expect(applyChange(withFiles(["mine"]), withFiles(), withFiles(["theirs"]))).toEqual({
    drawing: both,
  });
  expect(applyChange(both, withFiles(["mine"]), withFiles())).toEqual({
    drawing: withFiles(["theirs"]),
  });
});
