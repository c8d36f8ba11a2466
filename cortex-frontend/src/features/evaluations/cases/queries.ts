/** Keys here begin with "memory", because erasing a subject takes their cases away. */
import { queryOptions } from "@tanstack/react-query";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { byCanvas, fetchCanvas } from "@/features/drawing/saving/queries";
import { allPages, api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { SetEntry } from "@/shared/api/types";

export const SETS = "/api/canvases/{canvas_id}/case-sets";
export const ONE_SET = `${SETS}/{set_id}` as const;

export type SetAddress = Pick<SetEntry, "id" | "canvas_id">;

export const bySet = ({ id, canvas_id }: SetAddress) => ({
  params: { path: { canvas_id, set_id: id } },
});

/** With the edits that were still waiting to be saved. */
export const savedCanvas = (id: string) =>
  queryOptions({
    queryKey: ["saved-canvas", id],
    queryFn: () => flushCanvas().then(() => fetchCanvas(id)),
    staleTime: 0,
    gcTime: 0,
  });

export const setsOf = (canvasId: string) =>
  queryOptions({
    queryKey: ["memory", "case-sets", canvasId],
    queryFn: () =>
      allPages((cursor) =>
        unwrap(api.GET(SETS, { params: { ...byCanvas(canvasId).params, query: { cursor } } })),
      ),
    staleTime: 0,
    // A set that was deleted elsewhere would take with it a case that is being typed.
    refetchOnWindowFocus: false,
  });

export const fetchSet = (set: SetAddress) => unwrap(api.GET(ONE_SET, bySet(set)));

export const setOf = (set: SetAddress) =>
  queryOptions({
    queryKey: ["memory", "case-sets", set.canvas_id, set.id],
    queryFn: () => fetchSet(set),
    staleTime: 0,
  });

export const refreshSets = () =>
  queryClient.invalidateQueries({ queryKey: ["memory", "case-sets"] });
