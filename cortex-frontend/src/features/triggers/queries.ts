import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { byCanvas } from "@/features/drawing/saving/queries";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";

const EVALUATING_POLL_MS = 1_000;

export const triggersOf = (canvasId: string) =>
  queryOptions({
    queryKey: ["triggers", canvasId],
    queryFn: () => unwrap(api.GET("/api/canvases/{canvas_id}/triggers", byCanvas(canvasId))),
  });

/** Under the triggers' key, since saving it may publish the canvas. */
export const chatOf = (canvasId: string) =>
  queryOptions({
    queryKey: ["triggers", canvasId, "chat"],
    queryFn: () => unwrap(api.GET("/api/canvases/{canvas_id}/chat", byCanvas(canvasId))),
  });

/** What has been published, and what the canvas, with its latest edits, must pass first. */
export const publicationsOf = (canvasId: string) =>
  queryOptions({
    queryKey: ["triggers", canvasId, "publications"],
    async queryFn() {
      await flushCanvas();
      return unwrap(api.GET("/api/canvases/{canvas_id}/publications", byCanvas(canvasId)));
    },
    staleTime: 0,
    gcTime: 0, // What had passed may not hold for the drawing as it is next time.
    refetchInterval: ({ state }) =>
      state.data?.requirements.some((it) => it.state === "running") ? EVALUATING_POLL_MS : false,
  });

export const runsOf = (canvas_id: string, trigger_id: string) =>
  infiniteQueryOptions({
    queryKey: ["triggers", canvas_id, trigger_id],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET("/api/canvases/{canvas_id}/triggers/{trigger_id}/runs", {
          params: { path: { canvas_id, trigger_id }, query: { limit: 5, cursor } },
        }),
      ),
    ...BY_CURSOR,
  });

export const refreshTriggers = () => queryClient.invalidateQueries({ queryKey: ["triggers"] });
