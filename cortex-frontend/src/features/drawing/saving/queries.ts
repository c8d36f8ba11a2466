import { queryOptions } from "@tanstack/react-query";
import { useWorkspace } from "@/features/workspaces/workspace";
import { allPages, api, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import type { Graph } from "@/shared/api/types";
import { browserZone } from "@/shared/format/timeZones";
import type { Drawing } from "../graph/merge";

const NEW_GRAPH: Graph = {
  format: 1,
  nodes: [{ id: "start", kind: "trigger", name: "Trigger", position: { x: 0, y: 0 } }],
  edges: [],
};

export const byCanvas = (id: string) => ({ params: { path: { canvas_id: id } } });
export const DEMO = { id: "customer-support", name: "Customer Support" };

const listCanvases = (limit: number, cursor?: string) =>
  unwrap(api.GET("/api/canvases", { params: { query: { limit, cursor } } }));

export const allCanvases = queryOptions({
  queryKey: ["canvases"],
  staleTime: 0,
  gcTime: 0,
  queryFn: () => allPages((cursor) => listCanvases(LARGEST_PAGE, cursor)),
});

export const fetchCanvas = (id: string) =>
  unwrap(api.GET("/api/canvases/{canvas_id}", byCanvas(id)));

export const saveCanvas = (id: string, body: Drawing & { revision: number; overwrite: boolean }) =>
  unwrap(api.PUT("/api/canvases/{canvas_id}", { ...byCanvas(id), body }));

export const checkGraph = (id: string, graph: Graph, signal?: AbortSignal) =>
  unwrap(api.POST("/api/canvases/{canvas_id}/check", { ...byCanvas(id), body: { graph }, signal }));

/** In the chosen workspace, unless another is given. */
export const createCanvasOf = (drawing: Drawing, org_id = useWorkspace.getState().orgId) =>
  unwrap(api.POST("/api/canvases", { body: { ...drawing, org_id } }));

export const createCanvas = () => createCanvasOf({ name: "Untitled canvas", graph: NEW_GRAPH });

export const createFromExample = (id: string, org_id = useWorkspace.getState().orgId) =>
  unwrap(
    api.POST("/api/examples/{example_id}/use", {
      params: { path: { example_id: id }, query: { org_id, time_zone: browserZone() } },
    }),
  );
