import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";

const PAGE_SIZE = 20;

/** Newest first, or best first when searching. */
export const poolMemories = (poolId: string, search = "") =>
  infiniteQueryOptions({
    queryKey: ["pool", poolId, "memories", search],
    queryFn: ({ pageParam: cursor }) => {
      const query = { pool_id: poolId, q: search || undefined, limit: PAGE_SIZE, cursor };
      return unwrap(api.GET("/api/memory", { params: { query } }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
  });

export const poolConflicts = (poolId: string) =>
  queryOptions({
    queryKey: ["pool", poolId, "conflicts"],
    queryFn: () =>
      unwrap(api.GET("/api/conflicts", { params: { query: { pool_id: poolId, limit: 200 } } })),
  });

export const refreshPool = (poolId: string) =>
  queryClient.invalidateQueries({ queryKey: ["pool", poolId] });
