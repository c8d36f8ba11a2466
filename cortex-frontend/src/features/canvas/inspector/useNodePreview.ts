import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useDebounce } from "use-debounce";
import { toGraph } from "@/features/drawing/graph/flow";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { api, unwrap } from "@/shared/api/client";

const QUIET_MS = 400;

/** A request about one node of the canvas as it is drawn now, saved or not. */
export function aboutNode(node_id: string) {
  const canvas = useCanvas.getState();
  return { params: { path: { canvas_id: canvas.id, node_id } }, body: { graph: toGraph(canvas) } };
}

/** The node's variables, and what it would receive, by the last run. */
export function useNodePreview(nodeId: string, enabled: boolean) {
  const canvasId = useCanvas(({ id }) => id);
  const [version] = useDebounce(
    useCanvas(({ edits, revision }) => `${edits} ${revision}`),
    QUIET_MS,
  );
  return useQuery({
    // Under "memory", so that it is asked again when a run ends or something is erased.
    queryKey: ["memory", "node-preview", canvasId, nodeId, version],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST("/api/canvases/{canvas_id}/nodes/{node_id}/preview", {
          ...aboutNode(nodeId),
          signal,
        }),
      ),
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
