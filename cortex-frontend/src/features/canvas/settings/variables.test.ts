import { expect, test } from "vitest";
import { toFlow } from "@/features/drawing/graph/drawing";
import { SUPPORT } from "@/shared/testing/fixtures";
import { completeVariable, typedAt, unknownVariables, variablesFor } from "./variables";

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
