const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;
const DEEPEST_INDENT = 32;

/**
 * A JSON object or list laid out for reading, or nothing for any other text. It moves only the
 * spaces: parsing and printing again would round long numbers and reorder numeric keys.
 */
export function indentJson(text: string): string | undefined {
  if (!parseStructure(text)) return undefined;
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return Array.from(text.matchAll(TOKENS), ([token]) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") {
      depth--;
      return newLine() + token;
    }
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    return token === ":" ? ": " : token;
  }).join("");
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The object or list that a text spells, if it is JSON for one. */
export function parseStructure(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether two values would be the same JSON, in whatever order of keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  return (
    isRecord(a) && isRecord(b) && Object.keys({ ...a, ...b }).every((k) => sameJson(a[k], b[k]))
  );
}

/** A string as it is, and anything else as JSON. */
export const plainText = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value);
