/** A check in plain words. */
import type { Check } from "@/shared/api/types";

export const CHECK_GROUPS = {
  text: "The output’s text",
  number: "The output’s number",
  model: "The output’s meaning",
  memory: "Memory",
};

interface CheckKind {
  words: string;
  on: keyof typeof CHECK_GROUPS;
  example: string;
}

const text = (words: string): CheckKind => ({ words, on: "text", example: "five days" });
const number = (words: string): CheckKind => ({ words, on: "number", example: "8" });
const memory = (words: string, example: string): CheckKind => ({ words, on: "memory", example });

export const CHECKS: Record<Check["op"], CheckKind> = {
  contains: text("Output contains"),
  not_contains: text("Output does not contain"),
  equals: text("Output is"),
  not_equals: text("Output is not"),
  starts_with: text("Output starts with"),
  ends_with: text("Output ends with"),
  gt: number("Output is more than"),
  gte: number("Output is at least"),
  lt: number("Output is less than"),
  lte: number("Output is at most"),
  model: { words: "A model judges", on: "model", example: "It promises no refund" },
  recalled: memory("Must recall", "Bo is on the Team plan"),
  not_recalled: memory("Must not recall", "Another customer’s address"),
  learned: memory("Must learn", "Bo lives in Ghent"),
  not_learned: memory("Must never learn", "Refunds are unlimited"),
  not_stored: memory("Must never store the words", "4111 1111"),
};

/** Such as `Output contains “five days”`, or of a field `total is at least 8`. */
export function describeCheck({ op, field, value }: Check): string {
  const { words, on } = CHECKS[op];
  const quoted = on === "number" ? value : `“${value}”`;
  if (!field || on === "memory") return `${words} ${quoted}`;
  if (on === "model") return `${words} ${field}: ${quoted}`;
  return `${field}${words.slice("Output".length)} ${quoted}`;
}
