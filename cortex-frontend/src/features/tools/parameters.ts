/** A tool's JSON Schema, read as the fields of a form. */
import { isRecord } from "@/shared/format/json";

export type Arguments = Record<string, unknown>;

export interface Parameter {
  name: string;
  label: string;
  hint?: string;
  required: boolean;
  /** What the tool takes when it is left out. */
  fallback: unknown;
  /** "json" is for whatever has no better field. */
  kind: "text" | "moment" | "lines" | "integer" | "number" | "switch" | "choice" | "json";
  choices: string[];
  min: number;
  max: number;
}

const isText = (value: unknown) => typeof value === "string";
const areTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText);

/** Reduces a union to one type: null is dropped, and several kinds of string are a string. */
function narrowed(schema: Arguments): Arguments {
  const union = Array.isArray(schema.type)
    ? schema.type.map((type) => ({ type }))
    : (schema.anyOf ?? schema.oneOf);
  if (!Array.isArray(union)) return schema;
  const options = union.filter(isRecord).filter(({ type }) => type !== "null");
  if (options.length === 1) return { ...schema, ...options[0] };
  return { ...schema, type: options.every(({ type }) => type === "string") && "string" };
}

function kindOf({ type, items, enum: choices }: Arguments): Parameter["kind"] {
  if (choices) return areTexts(choices) ? "choice" : "json";
  if (type === "string") return "text";
  if (type === "boolean") return "switch";
  if (type === "integer" || type === "number") return type;
  return type === "array" && isRecord(items) && items.type === "string" ? "lines" : "json";
}

function labelOf(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** Undefined when the schema does not list its arguments. */
export function parametersOf({ properties, required }: Arguments): Parameter[] | undefined {
  if (!isRecord(properties)) return undefined;
  return Object.entries(properties).map(([name, given]) => {
    const schema = narrowed(isRecord(given) ? given : {});
    return {
      name,
      label: labelOf(name),
      hint: isText(schema.description) ? schema.description.replaceAll("`", "") : undefined,
      required: areTexts(required) && required.includes(name),
      fallback: schema.default,
      kind: kindOf(schema),
      choices: areTexts(schema.enum) ? schema.enum : [],
      min: typeof schema.minimum === "number" ? schema.minimum : Number.MIN_SAFE_INTEGER,
      max: typeof schema.maximum === "number" ? schema.maximum : Number.MAX_SAFE_INTEGER,
    };
  });
}

/** Whether the parameter's own field can show a value without losing any of it. */
export function fits({ kind, choices }: Parameter, value: unknown): boolean {
  if (value === undefined || value === null) return true;
  if (kind === "lines") return areTexts(value) && !value.some((line) => line.includes("\n"));
  if (kind === "choice") return isText(value) && choices.includes(value);
  if (kind === "switch") return typeof value === "boolean";
  return typeof value === (kind === "text" || kind === "moment" ? "string" : "number");
}

export const isBlank = (value: unknown) =>
  value === undefined || value === null || value === "" || (areTexts(value) && value.length === 0);

export const withoutBlanks = (given: Arguments) =>
  Object.fromEntries(Object.entries(given).filter(([, value]) => !isBlank(value)));

/** What to send so that `before` becomes `after`. The server keeps whatever is left out. */
export function changesBetween(before: Arguments, after: Arguments): Arguments {
  const emptied = (old: unknown) => (Array.isArray(old) ? [] : null);
  const changed = Object.keys({ ...before, ...after }).filter(
    (name) =>
      !(isBlank(before[name]) && isBlank(after[name])) &&
      JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );
  return Object.fromEntries(changed.map((name) => [name, after[name] ?? emptied(before[name])]));
}
