/** A path names a node through the loops and sub-pipelines around it, as in `loop/2/critic`. */
import { nameOf } from "@/features/drawing/graph/kinds";
import type { GraphNode, Setup } from "@/shared/api/types";

export interface Place {
  path: string;
  name: string;
  /** A round of a loop is a place without a node. */
  node?: GraphNode;
}

/** The node's part of a tool call's or an approval's path, which is `node:suffix`. */
export const nodePath = (path: string) => path.replace(/:.*/, "");

/** The places that a path passes through, outermost first. */
export function placesAlong({ graph, pipelines }: Setup, path: string): Place[] {
  const places: Place[] = [];
  let nodes = graph.nodes;
  for (const part of path.split("/")) {
    const outer = places.at(-1);
    const path = outer ? `${outer.path}/${part}` : part;
    if (outer?.node?.kind === "loop") {
      const word = outer.node.config?.mode === "each" ? "Item" : "Round";
      places.push({ path, name: `${word} ${part}` });
      continue;
    }
    const node = nodes?.find(({ id }) => id === part);
    places.push({ path, name: node ? nameOf(node) : part, node });
    if (node?.kind === "loop" || node?.kind === "pipeline")
      nodes = pipelines[node.config?.canvas_id ?? ""]?.nodes;
  }
  return places;
}

export const nameAt = (setup: Setup, path: string) =>
  placesAlong(setup, path)
    .map(({ name }) => name)
    .join(" › ");
