import type { Webhook } from "@/shared/api/types";

type Fields = Pick<Webhook, "input_template" | "subject_field" | "id_field"> &
  Partial<Pick<Webhook, "conversation_field">>;
type Holder = Record<string, unknown>;

const keysOf = (path: string): string[] => path.match(/[^.[\]]+/g) ?? [];
const isIndex = (key = "") => /^\d$/.test(key);

/** A payload that has every field which the webhook asks for. */
export function samplePayload(fields: Fields): Holder {
  const { input_template, subject_field, conversation_field, id_field } = fields;
  const named = [...(input_template ?? "").matchAll(/\{\{\s*([^{}]+?)\s*\}\}/g)];
  const values = new Map(named.map(([, path = ""]) => [path, `Sample ${keysOf(path).at(-1)}`]));
  if (!input_template) values.set("message", "Hello");
  if (subject_field) values.set(subject_field, "sample-subject");
  if (conversation_field) values.set(conversation_field, "sample-conversation");
  if (id_field) values.set(id_field, "sample-1");

  const payload: Holder = Object.create(null);
  const outerFirst = [...values].sort(([a], [b]) => keysOf(a).length - keysOf(b).length);
  for (const [path, value] of outerFirst) {
    // Where it can't be nested, use the whole path as the key, which the server accepts too.
    if (!nest(payload, keysOf(path), value)) payload[path] = value;
  }
  return payload;
}

function nest(holder: unknown, [key, ...deeper]: string[], value: string): boolean {
  if (!key || typeof holder !== "object" || (Array.isArray(holder) && !isIndex(key))) return false;
  const fields = holder as Holder;
  if (deeper.length > 0)
    return nest((fields[key] ??= isIndex(deeper[0]) ? [] : Object.create(null)), deeper, value);
  fields[key] = value;
  return true;
}
