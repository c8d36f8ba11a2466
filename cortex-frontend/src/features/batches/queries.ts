import { queryOptions } from "@tanstack/react-query";
import { allPages, api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { isBusy, pendingApproval } from "./rows";

const POLL_MS = { busy: 1_000, forEachRow: 2, waiting: 10_000 };

export const byBatch = (id: string) => ({ path: { batch_id: id } });

/** With all its rows, since sorting and filtering happen here. */
export const batchOf = (id: string) =>
  queryOptions({
    queryKey: ["memory", "batch", id],
    async queryFn() {
      const params = byBatch(id);
      const [batch, rows] = await Promise.all([
        unwrap(api.GET("/api/batches/{batch_id}", { params })),
        allPages((cursor) =>
          unwrap(
            api.GET("/api/batches/{batch_id}/rows", { params: { ...params, query: { cursor } } }),
          ),
        ),
      ]);
      return { batch, rows };
    },
    staleTime: 0,
    refetchInterval({ state }) {
      const rows = state.data?.rows ?? [];
      if (rows.some(isBusy)) return POLL_MS.busy + rows.length * POLL_MS.forEachRow;
      return rows.some(pendingApproval) && POLL_MS.waiting;
    },
  });

export const refreshBatch = (id: string) =>
  queryClient.invalidateQueries({ queryKey: batchOf(id).queryKey });
