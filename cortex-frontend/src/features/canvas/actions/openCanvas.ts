import { queryOptions } from "@tanstack/react-query";
import { toFlow } from "@/features/drawing/graph/drawing";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { fetchCanvas } from "@/features/drawing/saving/queries";
import { showCanvas, useCanvas } from "@/features/drawing/store/canvasStore";
import { showRunsOf } from "@/features/runs/live/canvasRuns";
import { chooseWorkspace } from "@/features/workspaces/workspace";
import { queryClient } from "@/shared/api/queryClient";
import { toast } from "@/shared/ui/toasts";

/**
 * Load a canvas into the store, and return the id of the one now open. If the previous canvas can't
 * be saved it stays open, so that its changes aren't lost.
 */
export const openCanvas = (id: string) =>
  queryOptions({
    queryKey: ["open-canvas", id],
    staleTime: Infinity,
    gcTime: 0,
    async queryFn({ signal }) {
      if (!(await flushCanvas())) {
        toast({
          tone: "error",
          title: "This canvas isn’t saved",
          detail: "Save or discard its changes first.",
        });
        chooseWorkspace(useCanvas.getState().orgId);
        return useCanvas.getState().id;
      }
      const canvas = await fetchCanvas(id);
      const flow = await toFlow(canvas.graph);
      signal.throwIfAborted();
      showCanvas(canvas, flow);
      chooseWorkspace(canvas.org_id);
      void showRunsOf(id);
      return id;
    },
  });

/** Give up what could not be saved, and show the server's copy. */
export function discardChanges() {
  useCanvas.setState(({ edits }) => ({ savedEdits: edits, saveError: null, clash: null }));
  reopenCanvas();
}

export const reopenCanvas = () => void queryClient.resetQueries({ queryKey: ["open-canvas"] });
