/** The places where a node's settings name other nodes. */
import type { GraphNode } from "@/shared/api/types";

const IN_TEXT = /(?<=\{\{)[\w-]{1,64}(?=(?:\.[^{}\n]+)?\}\})/g;
const IN_CODE = /(?<=\binputs(?:\[|\.get\()\s*["'])[\w-]{1,64}(?=["'])/g;

/** The node with its references following the nodes that got new ids. */
export function withReferencesTo(ids: Map<string, string>, node: GraphNode): GraphNode {
  const rename = (text: string, where = IN_TEXT) => text.replace(where, (id) => ids.get(id) ?? id);
  if (node.kind === "agent" && node.config?.prompt)
    return { ...node, config: { ...node.config, prompt: rename(node.config.prompt) } };
  if (node.kind === "approval" && node.config?.message)
    return { ...node, config: { ...node.config, message: rename(node.config.message) } };
  if (node.kind === "text" && node.config?.text)
    return { ...node, config: { ...node.config, text: rename(node.config.text) } };
  if (node.kind === "code" && node.config?.code)
    return { ...node, config: { ...node.config, code: rename(node.config.code, IN_CODE) } };
  if (node.kind === "tool" && node.config?.arguments) {
    const { arguments: given, literal } = node.config;
    const renamed = Object.entries(given).map(([name, value]) => [
      name,
      literal?.includes(name) ? value : JSON.parse(rename(JSON.stringify(value))),
    ]);
    return { ...node, config: { ...node.config, arguments: Object.fromEntries(renamed) } };
  }
  return node;
}
