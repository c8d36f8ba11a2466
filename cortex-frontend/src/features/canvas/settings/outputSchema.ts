/** Converts between an agent's JSON Schema and the builder's flat list of fields. */
import type { Graph } from "@/shared/api/types";
import { isRecord } from "@/shared/format/json";

export type Schema = Record<string, unknown>;

export interface SchemaField {
  name: string;
  /** Whole, so that keywords the builder doesn't show survive an edit. */
  schema: Schema;
}

export const FIELD_TYPES = {
  Text: { type: "string" },
  Number: { type: "number" },
  Integer: { type: "integer" },
  "Yes or no": { type: "boolean" },
  Choice: { type: "string", enum: ["yes", "no"] },
  "List of texts": { type: "array", items: { type: "string" } },
} satisfies Record<string, Schema>;

export type FieldType = keyof typeof FIELD_TYPES;

const isText = (value: unknown): value is string => typeof value === "string";

export const choicesOf = (schema: Schema) =>
  Array.isArray(schema.enum) ? schema.enum.filter(isText) : [];

export function typeOf(schema: Schema): FieldType | undefined {
  if (Array.isArray(schema.enum)) {
    // The builder separates choices by commas.
    const simple = schema.enum.every((choice) => isText(choice) && !choice.includes(","));
    return simple ? "Choice" : undefined;
  }
  if (schema.type === "array" && !(isRecord(schema.items) && schema.items.type === "string"))
    return;
  return (Object.keys(FIELD_TYPES) as FieldType[]).find(
    (type) => FIELD_TYPES[type].type === schema.type,
  );
}

/**
 * The fields of a flat object that requires them all, or undefined for any other schema.
 * `required` gives their order, since the database keeps none for the keys of an object.
 */
export function fieldsOf({ type, properties, required }: Schema): SchemaField[] | undefined {
  if (type !== "object" || !isRecord(properties) || !Array.isArray(required)) return;
  const fields = [...new Set(required)].filter(isText).flatMap((name) => {
    const schema = properties[name];
    return isRecord(schema) && typeOf(schema) ? [{ name, schema }] : [];
  });
  const whole = [required, Object.keys(properties)].every(({ length }) => length === fields.length);
  return whole ? fields : undefined;
}

export const withFields = (schema: Schema, fields: SchemaField[]): Schema => ({
  ...schema,
  type: "object",
  properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
  required: fields.map(({ name }) => name),
});

export function readSchema(text: string): { schema?: Schema; fault?: string } {
  try {
    const schema: unknown = JSON.parse(text);
    return isRecord(schema) ? { schema } : { fault: "A schema is an object, in curly braces." };
  } catch (error) {
    return { fault: `This isn’t valid JSON yet: ${(error as Error).message}.` };
  }
}

/** Every field as a condition names it, such as "order.items.0.price". */
function pathsIn(schema: unknown): string[] {
  if (!isRecord(schema)) return [];
  if (schema.items) return pathsIn(schema.items).map((path) => `0.${path}`);
  return Object.entries(isRecord(schema.properties) ? schema.properties : {}).flatMap(
    ([name, field]) => [name, ...pathsIn(field).map((path) => `${name}.${path}`)],
  );
}

/** The fields of the structured answers that reach some nodes, also through branches and approvals. */
export function fieldsReaching({ nodes = [], edges = [] }: Graph, ids: string[]): string[] {
  const paths: string[] = [];
  const receivers = new Set(ids);
  for (const id of receivers) {
    for (const { source } of edges.filter(
      (edge) => edge.kind === "message" && edge.target === id,
    )) {
      const sender = nodes.find((node) => node.id === source);
      if (sender?.kind === "agent") paths.push(...pathsIn(sender.config?.output_schema));
      if (sender?.kind === "branch" || sender?.kind === "approval") receivers.add(source);
    }
  }
  return [...new Set(paths)];
}
