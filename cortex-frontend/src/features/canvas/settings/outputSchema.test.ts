import { expect, test } from "vitest";
import { fieldsOf, fieldsReaching, withFields } from "./outputSchema";

const text = { type: "string" };
const VERDICT = {
  title: "Verdict",
  type: "object",
  properties: { score: { type: "integer", maximum: 10 }, reason: text },
  required: ["reason", "score"],
};

test("the builder keeps the written order, and keywords that it doesn't show", () => {
  const fields = fieldsOf(VERDICT) ?? [];
  expect(fields.map(({ name }) => name)).toEqual(["reason", "score"]);
  expect(withFields(VERDICT, fields)).toEqual(VERDICT);
});

test.each([
  { ...VERDICT, required: ["reason"] },
  { ...VERDICT, required: ["reason", "score", "constructor"] },
  { ...VERDICT, properties: { score: VERDICT, reason: text } },
  { ...VERDICT, properties: { score: { enum: ["a, b"] }, reason: text } },
  { type: "array", items: text },
])("a schema that the builder would change is left to JSON: %j", (schema) => {
  expect(fieldsOf(schema)).toBeUndefined();
});

test("fields are suggested through an approval, but not through another agent", () => {
  const nested = { properties: { all: { type: "array", items: VERDICT } } };
  const ids = ["early", "rater", "gate", "route"];
  const fields = fieldsReaching(
    {
      nodes: [
        { id: "early", kind: "agent", config: { output_schema: VERDICT } },
        { id: "rater", kind: "agent", config: { output_schema: nested } },
        { id: "gate", kind: "approval" },
      ],
      edges: ids.map((source, at) => ({ kind: "message", source, target: ids[at + 1] ?? "out" })),
    },
    ["route"],
  );
  expect(fields).toEqual(["all", "all.0.score", "all.0.reason"]);
});
