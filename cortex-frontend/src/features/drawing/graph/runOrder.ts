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

/** The nodes that one waits for, directly or through others. */
export function ancestorsOf(edges: FlowEdge[], nodeId: string): Set<string> {
  const predecessors = new Map<string, string[]>();
  for (const [from, to] of orderings(edges)) {
    if (!predecessors.has(to)) predecessors.set(to, []);
    predecessors.get(to)?.push(from);
  }
  // Iterating a Set also visits what is added on the way.
  const reached = new Set(predecessors.get(nodeId));
  for (const id of reached) predecessors.get(id)?.forEach((next) => reached.add(next));
  return reached;
}

export const waitsFor = (edges: FlowEdge[], later: string, earlier: string) =>
  ancestorsOf(edges, later).has(earlier);
