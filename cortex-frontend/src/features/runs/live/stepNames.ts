/** Naming the steps of a run by their paths, such as "loop/2/critic". */
import { skipToken, useQuery } from "@tanstack/react-query";
import { nodeName, useCanvas } from "@/features/drawing/store/canvasStore";
import { api, unwrap } from "@/shared/api/client";
import { byRun } from "@/shared/api/runs";
import type { GraphNode } from "@/shared/api/types";
import { placesAlong } from "../state/stepPaths";
import { useRun } from "./runStore";

/** The name of the node on the open canvas, and the rest of the path as it is. */
export function stepName(path: string): string {
  const [id = "", ...inner] = path.split("/");
  return [nodeName(useCanvas.getState(), id), ...inner].join(" › ");
}

/** The node at a path, as it was when the run on screen began. */
export function useNodeAt(path: string, enabled = true): GraphNode | undefined {
  const id = useRun((run) => run.events[0]?.execution_id);
  const { data } = useQuery({
    queryKey: ["run-graphs", id],
    enabled,
    staleTime: Infinity,
    queryFn: id
      ? () => unwrap(api.GET("/api/execution/{execution_id}/setup", { params: byRun(id) }))
      : skipToken,
  });
  return data && placesAlong(data, path).at(-1)?.node;
}
