import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";

export const oneMemory = (id: string) =>
  queryOptions({
    queryKey: ["memory", "one", id],
    queryFn: () =>
      unwrap(api.GET("/api/memory/{memory_id}", { params: { path: { memory_id: id } } })),
  });

/** Only the reads differ from page to page. */
export const lineageOf = (memoryId: string) =>
  infiniteQueryOptions({
    queryKey: ["memory", "one", memoryId, "lineage"],
    queryFn: ({ pageParam: reads_cursor }) => {
      const params = { path: { memory_id: memoryId }, query: { reads_cursor } };
      return unwrap(api.GET("/api/memory/{memory_id}/lineage", { params }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.reads_cursor,
  });
