import type { FlowEdge } from "./flow";

/** Every pair [earlier, later] of nodes where the later one waits for the earlier. */
export function orderings(edges: FlowEdge[]): [string, string][] {
  const pairs: [string, string][] = [];
  const writers: [agent: string, pool: string][] = [];
  const waiters: typeof writers = [];
  for (const {
    source,
    target,
    data: { spec },
  } of edges) {
    if (spec.kind === "message") pairs.push([source, target]);
    else if (spec.after_writers) waiters.push([source, target]);
    else if (spec.access !== "read") writers.push([source, target]);
  }
  for (const [waiter, awaited] of waiters) {
    for (const [writer, pool] of writers) {
      if (pool === awaited && writer !== waiter) pairs.push([writer, waiter]);
    }
  }
  return pairs;
}

/** Whether `later` waits for `earlier`, directly or through other nodes. */
export function waitsFor(edges: FlowEdge[], later: string, earlier: string): boolean {
  const successors = new Map<string, string[]>();
  for (const [from, to] of orderings(edges)) {
    successors.set(from, [...(successors.get(from) ?? []), to]);
  }
  // Iterating a Set also visits what is added on the way.
  const reached = new Set(successors.get(earlier));
  for (const id of reached) successors.get(id)?.forEach((next) => reached.add(next));
  return reached.has(later);
}
