import { expect, test } from "vitest";
import { changesBetween, fits, parametersOf, type Parameter } from "./parameters";

const read = (schema: unknown) => parametersOf({ properties: { it: schema } })?.[0] as Parameter;

test.each([
  [{ type: "string" }, "text"],
  [{ anyOf: [{ type: "string", format: "date" }, { type: "string" }, { type: "null" }] }, "text"],
  [{ anyOf: [{ type: "string", enum: ["low"] }, { type: "null" }] }, "choice"],
  [{ type: ["integer", "null"] }, "integer"],
  [{ type: "array", items: { type: "string" } }, "lines"],
  [{ type: "array", items: { type: "object" } }, "json"],
  [{ type: ["string", "number"] }, "json"],
  [{ enum: [1, 2] }, "json"],
  [{ $ref: "#/$defs/Place" }, "json"],
  [true, "json"],
])("%j is edited as %s", (schema, kind) => {
  expect(read(schema).kind).toBe(kind);
});

test("a value that its field would lose does not fit", () => {
  expect(fits(read({ type: "integer" }), "{{count}}")).toBe(false);
  expect(fits(read({ type: "array", items: { type: "string" } }), ["a\nb"])).toBe(false);
  expect(fits(read({ type: "integer" }), 3)).toBe(true);
});

test("an edit sends what changed, and empties what was cleared", () => {
  const before = { to: ["a"], cc: ["b"], end: "5", subject: "Hi", bcc: [], draft_id: null };
  const after = { to: ["c"], subject: "Hi" };
  expect(changesBetween(before, after)).toEqual({ to: ["c"], cc: [], end: null });
});
