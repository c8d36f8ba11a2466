import { expect, test } from "vitest";
import { inputKeysAfter } from "./inputKeys";

const VARIABLES = [
  { key: "input", name: "Input" },
  { key: "agent-1x2y3", name: "Classify" },
  { key: "input.items", name: "Input.items" },
  { key: "input.items.0.price", name: "Input.items.0.price" },
];

const offered = (code: string) => inputKeysAfter(code, VARIABLES)?.keys.map((key) => key.code);

test("each bracket offers the keys one level down, in the quotes that were begun", () => {
  expect(offered("x = inputs[")).toEqual(['"input"', '"agent-1x2y3"']);
  expect(offered("inputs['input']['it")).toEqual(["'items'"]);
  expect(offered('inputs["input"]["items"][')).toEqual(["0"]);
  expect(offered('inputs["input"]["items"][0].get("')).toEqual(['"price"']);
});

test("a node is found by its name, which its id then replaces", () => {
  expect(inputKeysAfter('inputs["clas', VARIABLES)).toMatchObject({
    keys: [{ code: '"agent-1x2y3"' }],
    replaces: 5,
  });
});

test("other brackets, and closed ones, offer nothing", () => {
  expect(["my_inputs[", "rows[", 'inputs["input"]'].map(offered)).toEqual(Array(3).fill(undefined));
});
