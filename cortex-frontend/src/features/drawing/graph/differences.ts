import type { Graph, GraphNode } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { isRecord, sameJson } from "@/shared/format/json";
import { nameOf } from "./kinds";
import { edgeKey, keyed } from "./merge";

/** The names of the settings in which two versions of a node differ. */
export function changedFields(a: GraphNode | undefined, b: GraphNode): string[] {
  const [old, now] = [a, b].map((node): Record<string, unknown> => {
    const config = node && "config" in node && isRecord(node.config) ? node.config : {};
    return { name: node?.name, ...config };
  });
  return Object.keys({ ...old, ...now }).filter((key) => !sameJson(old?.[key], now?.[key]));
}

/** What going from one graph to another does, in sentences. */
export function differences(from: Graph, to: Graph): string[] {
  const old = keyed(from.nodes, ({ id }) => id);
  const now = keyed(to.nodes, ({ id }) => id);
  const lines = [...old].filter(([id]) => !now.has(id)).map(([, it]) => `Removes ${nameOf(it)}`);
  let moves = 0;
  for (const [id, node] of now) {
    const earlier = old.get(id);
    const fields = changedFields(earlier, node).join(", ").replaceAll("_", " ");
    if (!earlier) lines.push(`Brings back ${nameOf(node)}`);
    else if (fields) lines.push(`Changes ${nameOf(earlier)}: ${fields}`);
    if (earlier && !sameJson(earlier.position, node.position)) moves += 1;
  }

  const oldEdges = keyed(from.edges, edgeKey);
  const nowEdges = keyed(to.edges, edgeKey);
  const rewired = [...new Map([...oldEdges, ...nowEdges]).keys()].filter(
    (key) => !sameJson(oldEdges.get(key), nowEdges.get(key)),
  );
  if (rewired.length > 0) lines.push(`Changes ${count(rewired.length, "connection")}`);
  if (moves > 0) lines.push(`Moves ${count(moves, "node")}`);
  return lines;
}
