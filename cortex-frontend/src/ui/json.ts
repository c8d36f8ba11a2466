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

// A string, an empty pair of brackets, a mark, or any other word.
const TOKENS = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Indent valid JSON without parsing it, which would round long numbers and reorder keys. */
export function indentJson(text: string): string {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  const spaced = (text.match(TOKENS) ?? []).map((token) => {
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") {
      depth -= 1;
      return newLine() + token;
    }
    if (token === ":") return ": ";
    return ["{", "[", ","].includes(token) ? token + newLine() : token;
  });
  return spaced.join("");
}
