/** Completing `inputs["node"]["field"]` in a code node. */
import type { Variable } from "./variables";

const KEY = /\[(?:"([^"\n]*)"|'([^'\n]*)'|(\d+))\]/g;
const OPEN_KEY = new RegExp(
  String.raw`\binputs(?<path>(?:${KEY.source})*)(?:\[|\.get\((?=["']))(?<quote>["']?)(?<typed>[^"'\]\n]*)$`,
);

export interface InputKey extends Variable {
  /** As it is written between the brackets. */
  code: string;
}

/**
 * The keys that can stand in the bracket that is open at the end of `before`, and how many of its
 * last characters they replace.
 */
export function inputKeysAfter(before: string, variables: Variable[]) {
  const open = OPEN_KEY.exec(before)?.groups;
  if (!open) return undefined;
  const { path = "", quote = "", typed = "" } = open;
  const prefix = [...path.matchAll(KEY)].map(([, a, b, c]) => `${a ?? b ?? c}.`).join("");
  const wanted = typed.toLowerCase();

  const keys = new Map<string, InputKey>();
  for (const variable of variables.filter(({ key }) => key.startsWith(prefix))) {
    const [key = "", ...deeper] = variable.key.slice(prefix.length).split(".");
    const found = deeper.length > 0 ? { key, name: key } : { ...variable, key };
    // A node is also found by its name, since its id may be a random one.
    const words = prefix ? key : `${key}\n${found.name}`;
    if (!words.toLowerCase().includes(wanted) || (deeper.length > 0 && keys.has(key))) continue;
    const isIndex = prefix !== "" && /^\d+$/.test(key);
    const code = isIndex
      ? key
      : quote === "'" && !/['\\]/.test(key)
        ? `'${key}'`
        : JSON.stringify(key);
    keys.set(key, { ...found, name: prefix ? key : found.name, code });
  }
  return { keys: [...keys.values()], replaces: quote.length + typed.length };
}
