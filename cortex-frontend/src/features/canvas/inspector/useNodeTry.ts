import { withProvider } from "@/features/provider/withProvider";
import { useFollowedRun } from "@/features/runs/state/useFollowedRun";
import { api, unwrap } from "@/shared/api/client";
import type { GraphNode } from "@/shared/api/types";
import { useAction } from "@/shared/ui/useAction";
import { aboutNode } from "./useNodePreview";

const WITHOUT_A_MODEL: GraphNode["kind"][] = ["text", "code", "tool", "approval"];

/** Running one node alone, as a trial that the canvas does not show. */
export function useNodeTry(spec: GraphNode) {
  const request = useAction({
    mutationFn: ({ id }: GraphNode) =>
      unwrap(api.POST("/api/canvases/{canvas_id}/nodes/{node_id}/try", aboutNode(id))),
  });
  const runId = request.data?.execution_id;
  const run = useFollowedRun(runId);
  // The state of the try before stays until this one's first events arrive.
  const current = runId !== undefined && run.id === runId ? run : undefined;

  function start() {
    if (WITHOUT_A_MODEL.includes(spec.kind)) request.mutate(spec);
    else void withProvider(() => request.mutate(spec));
  }

  return {
    start,
    runId,
    /** The node as it was tried. */
    tried: request.variables,
    refusal: request.error,
    busy: request.isPending || (runId !== undefined && !current?.ending),
    result: current?.nodes.get(spec.id),
    ending: current?.ending,
  };
}
