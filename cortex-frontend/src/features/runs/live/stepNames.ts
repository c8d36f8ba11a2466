/** Naming the steps of a run by their paths, such as "loop/2/critic". */
import { skipToken, useQuery } from "@tanstack/react-query";
import { nodeName, useCanvas } from "@/features/drawing/store/canvasStore";
import { api, unwrap } from "@/shared/api/client";
import type { Graph, GraphNode } from "@/shared/api/types";
import { useRun } from "./runStore";

/** The name of the node on the open canvas, and the rest of the path as it is. */
export function stepName(path: string): string {
  const [id = "", ...inner] = path.split("/");
  return [nodeName(useCanvas.getState(), id), ...inner].join(" › ");
}

interface Graphs {
  graph: Graph;
  pipelines: Record<string, Graph>;
}

function nodeAt({ graph, pipelines }: Graphs, path: string): GraphNode | undefined {
  const [id, ...rest] = path.split("/");
  const node = graph.nodes?.find((candidate) => candidate.id === id);
  if (rest.length === 0) return node;
  if (node?.kind !== "loop" && node?.kind !== "pipeline") return undefined;
  const inner = pipelines[node.config?.canvas_id ?? ""];
  // After a loop comes the number of a round.
  const innerPath = rest.slice(node.kind === "loop" ? 1 : 0).join("/");
  return inner && nodeAt({ graph: inner, pipelines }, innerPath);
}

/** The node at a path, as it was when the run on screen began. */
export function useNodeAt(path: string): GraphNode | undefined {
  const id = useRun((run) => run.events[0]?.execution_id);
  const { data } = useQuery({
    queryKey: ["run-graphs", id],
    staleTime: Infinity,
    queryFn: id
      ? () =>
          unwrap(
            api.GET("/api/execution/{execution_id}/setup", {
              params: { path: { execution_id: id } },
            }),
          )
      : skipToken,
  });
  return data && nodeAt(data, path);
}
