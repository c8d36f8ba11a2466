import { expect, test } from "vitest";
import { toFlow } from "@/features/drawing/graph/drawing";
import { SUPPORT } from "@/shared/testing/fixtures";
import {
  completeVariable,
  matchingVariables,
  typedAt,
  unknownVariables,
  variablesFor,
} from "./variables";

test("a node can quote those it waits for, by message or as writers of its pool", async () => {
  const flow = await toFlow(SUPPORT);
  const keys = (id: string) => variablesFor(flow, id).map(({ key }) => key);
  expect(keys("knowledge")).toEqual(["input", "subject"]);
  expect(keys("resolution")).toEqual(["input", "subject", "start", "triage", "knowledge"]);
  expect(
    unknownVariables('{{input}} {{triage}} {"a": {}}', variablesFor(flow, "knowledge")),
  ).toEqual(["{{triage}}"]);
});

test("only an open pair of braces asks for a variable", () => {
  expect(["{{", "a {{tri", "{{input}} ", "{a"].map((text) => typedAt(text, text.length))).toEqual([
    "",
    "tri",
    undefined,
    undefined,
  ]);
});

test("completing inside a variable replaces it, and keeps the words after it", () => {
  expect(completeVariable("See {{input}} now", 8, "subject")).toEqual({
    text: "See {{subject}} now",
    caret: 15,
  });
  expect(completeVariable("{{now", 2, "input").text).toBe("{{input}}now");
});

test("fields are found under their node's id or name, after the node itself", async () => {
  const flow = await toFlow({
    nodes: [
      { id: "agent-1x2y3", kind: "agent", name: "Classify" },
      { id: "reply", kind: "agent" },
    ],
    edges: [{ kind: "message", source: "agent-1x2y3", target: "reply" }],
  });
  const known = ["agent-1x2y3.category", "input.items.0.price", "gone.field"];
  const variables = variablesFor(
    flow,
    "reply",
    known.map((name) => ({ name })),
  );
  const offered = (typed: string) => matchingVariables(variables, typed).map(({ key }) => key);

  expect(offered("cla")).toEqual(["agent-1x2y3", "agent-1x2y3.category"]);
  expect(offered("Classify.")).toEqual(["agent-1x2y3.category"]);
  expect(offered("price")).toEqual(["input.items.0.price"]);
  expect(unknownVariables("{{input.any}} {{gone.field}}", variables)).toEqual(["{{gone.field}}"]);
  expect(completeVariable("{{a.b.c}}!", 3, "input.x").text).toBe("{{input.x}}!");
});
