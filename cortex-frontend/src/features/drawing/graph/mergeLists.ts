/** Lists in a node's settings that are merged item by item, by the same rules as on the server. */
import { isRecord } from "@/shared/format/json";

export type Sides<Value> = [current: Value, from: Value, to: Value];

export const ITEMISED = new Set([
  "cases",
  "attachment_ids",
  "batch_attachment_ids",
  "tools",
  "literal",
]);

/** A case is identified by its label, and a file or a tool by its own value. */
const nameOf = (item: unknown) => String(isRecord(item) ? (item.label ?? "") : item);

const hasTwins = (items: unknown[]) => new Set(items.map(nameOf)).size < items.length;

/** Undefined when the lists can't be merged, since both were reordered or names are not unique. */
export function mergeLists(
  sides: Sides<unknown[]>,
  mergeItem: (versions: Sides<unknown>) => unknown,
): unknown[] | undefined {
  if (sides.some(hasTwins)) return undefined;
  const named = sides.map((side) => byFormerName(side, sides[1]));
  const order = mergeOrder(named.map((side) => [...side.keys()]) as Sides<string[]>);
  const merged = order
    ?.map((name) => mergeItem(named.map((side) => side.get(name)) as Sides<unknown>))
    .filter((item) => item !== undefined);
  return merged && !hasTwins(merged) ? merged : undefined;
}

/** Key items by their name in `base`. A new label where an old one has gone counts as a rename. */
function byFormerName(items: unknown[], base: unknown[]) {
  const [names, former] = [items.map(nameOf), base.map(nameOf)];
  return new Map(
    items.map((item, place) => {
      const [name, old] = [nameOf(item), former[place]];
      const replaces = old !== undefined && !former.includes(name) && !names.includes(old);
      return [isRecord(item) && replaces ? old : name, item];
    }),
  );
}

/** The order of the side that reordered, with the other's items after their predecessors. */
function mergeOrder([current, from, to]: Sides<string[]>): string[] | undefined {
  const agree = (a: string[], b: string[]) =>
    String(a.filter((name) => b.includes(name))) === String(b.filter((name) => a.includes(name)));
  const [leading, other] = agree(to, from) ? [current, to] : [to, current];
  if (!agree(other, from) && !agree(other, leading)) return undefined;

  const order = [...leading];
  let place = 0;
  for (const name of other) {
    if (!order.includes(name)) order.splice(place, 0, name);
    place = order.indexOf(name) + 1;
  }
  return order;
}
