import type { Graph } from "@/shared/api/types";
import { outputSoFar, type Run } from "../state/applyEvent";

/** What has reached the output, or until then what the agents that feed it have written. */
export function replySoFar(run: Pick<Run, "nodes">, { nodes = [], edges = [] }: Graph): string {
  const outputs = new Set(nodes.filter(({ kind }) => kind === "output").map(({ id }) => id));
  const feeders = new Set(edges.filter(({ target }) => outputs.has(target)).map((it) => it.source));
  const written = [...feeders].flatMap((id) => {
    const node = run.nodes.get(id);
    return node?.isAgent && node.status !== "failed" && node.text ? [node.text] : [];
  });
  return outputSoFar(run) || written.join("\n\n");
}
