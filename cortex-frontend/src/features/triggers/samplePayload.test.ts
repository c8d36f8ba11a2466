import { expect, test } from "vitest";
import { samplePayload } from "./samplePayload";

const sample = (input_template: string | null, subject_field: string | null = null) =>
  JSON.stringify(samplePayload({ input_template, subject_field, id_field: null }));

test.each([
  [sample(null), '{"message":"Hello"}'],
  [sample("{{ a.b }} {{a.c}}", "a.b"), '{"a":{"b":"sample-subject","c":"Sample c"}}'],
  [sample("{{items[1].sku}}"), '{"items":[null,{"sku":"Sample sku"}]}'],
  [sample("{{who.name}}", "who"), '{"who":"sample-subject","who.name":"Sample name"}'],
  [sample("{{a.0}} {{a.length}}"), '{"a":["Sample 0"],"a.length":"Sample length"}'],
  [sample("{{__proto__.x}}"), '{"__proto__":{"x":"Sample x"}}'],
])("%s has each field that is named", (made, wanted) => expect(made).toBe(wanted));
