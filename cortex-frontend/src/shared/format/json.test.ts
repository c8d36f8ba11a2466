import { expect, test } from "vitest";
import { indentJson } from "./json";

test("JSON is laid out, with its strings left alone", () => {
  const value = { note: 'a, "b": {c}\\', list: [1, { deep: null }], none: [], empty: {} };
  expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
});

test("long numbers and the order of keys survive", () => {
  expect(indentJson('{"9":12345678901234567890,"1":1.50}')).toBe(
    '{\n  "9": 12345678901234567890,\n  "1": 1.50\n}',
  );
});

test.each(["42", "[a link](https://example.com)", '{"cut": '])("%s is not laid out", (text) => {
  expect(indentJson(text)).toBeUndefined();
});
