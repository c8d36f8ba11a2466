/**
 * Three-way merge of drawings, field by field, by the same rules as the server. Used for undo and
 * for taking in what another tab saved.
 */
import type { Graph, GraphEdge, GraphNode } from "@/shared/api/types";
import { isRecord, sameJson } from "@/shared/format/json";
import { ITEMISED, mergeLists, type Sides } from "./mergeLists";

/** The part of a canvas that is saved. */
export interface Drawing {
  name: string;
  graph: Graph;
}

interface Merged {
  drawing: Drawing;
  /** Set when both sides changed the same thing: the nodes' ids, or none if it was the name. */
  clash?: string[];
}

type Fields = Record<string, unknown>;

// These are never merged in part, since a mix of both sides would make no sense.
const WHOLE = new Set(["position", "output_schema", "until", "when"]);

/** Make the change between `from` and `to` in `current`, which wins wherever the two clash. */
export function applyChange(current: Drawing, from: Drawing, to: Drawing): Merged {
  let clash: string[] | undefined;
  const note = (...ids: string[]) => void (clash = [...new Set([...(clash ?? []), ...ids])]);
  const each = <Value>(pick: (side: Drawing) => Value) =>
    [current, from, to].map(pick) as Sides<Value>;

  const rest = mergeValue(
    each(({ name, graph }) => ({ name, graph: { ...graph, nodes: undefined, edges: undefined } })),
    note,
  );
  const nodeSides = each(({ graph }) => keyed(graph.nodes, ({ id }) => id));
  const nodes = mergeParts(nodeSides, ({ id }) => note(id));
  let edges = mergeParts(
    each(({ graph }) => keyed(graph.edges, edgeKey)),
    ({ source, target }) => note(source, target),
  );

  // One side may have drawn an edge to a node that the other deleted.
  const kept = new Set(nodes.map(({ id }) => id));
  for (const [key, { id }] of nodeSides[1]) {
    const touches = ({ source, target }: GraphEdge) => source === id || target === id;
    if (kept.has(id) || !edges.some(touches)) continue;
    note(id);
    const own = nodeSides[0].get(key);
    if (own) nodes.push(own);
    else edges = edges.filter((edge) => !touches(edge));
  }
  return { drawing: { name: rest.name, graph: { ...rest.graph, nodes, edges } }, clash };
}

export const edgeKey = ({ kind, source, target, ...rest }: GraphEdge) =>
  JSON.stringify([kind, source, target, "case" in rest ? (rest.case ?? null) : null]);

/** Index parts by key. Duplicate keys get a suffix, so that no part is lost. */
export function keyed<Part>(parts: Part[] = [], keyOf: (part: Part) => string) {
  const byKey = new Map<string, Part>();
  for (const part of parts) {
    let key = keyOf(part);
    while (byKey.has(key)) key += "'";
    byKey.set(key, part);
  }
  return byKey;
}

function mergeParts<Part extends GraphNode | GraphEdge>(
  sides: Sides<Map<string, Part>>,
  onClash: (part: Part) => void,
): Part[] {
  const [current, , to] = sides;
  // In the order of `to`, so that an undone deletion puts a part back in its place.
  return [...new Map([...to, ...current])].flatMap(([key, either]) => {
    const versions = sides.map((side) => side.get(key)) as Sides<Part | undefined>;
    return mergeValue(versions, () => onClash(either)) ?? [];
  });
}

/** `path` names the fields that lead to the value. */
function mergeValue<Value>(sides: Sides<Value>, onClash: () => void, path: string[] = []): Value {
  const [current, from, to] = sides;
  if (sameJson(from, to) || sameJson(current, to)) return current;
  if (sameJson(current, from)) return to;

  const field = path.at(-1) ?? "";
  const lists = sides.map((side): unknown => side ?? []);
  if (path.length === 2 && ITEMISED.has(field) && lists.every(Array.isArray)) {
    const merged = mergeLists(lists as Sides<unknown[]>, (item) => mergeValue(item, onClash));
    if (merged) return merged as Value;
  }
  if (WHOLE.has(field) || !sides.every(isRecord)) {
    onClash();
    return current;
  }
  const records = sides as Sides<Fields>;
  const fields = Object.keys({ ...records[2], ...records[0] }).map((key) => {
    const values = records.map((side) => (key === "config" ? (side[key] ?? {}) : side[key]));
    return [key, mergeValue(values as Sides<unknown>, onClash, [...path, key])];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
