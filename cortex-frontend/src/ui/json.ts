const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;

/**
 * A JSON object or list laid out for reading, or nothing for any other text. It moves only the
 * spaces: parsing and printing again would round long numbers and reorder numeric keys.
 */
export function indentJson(text: string): string | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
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
