/** Every key here begins with "memory", because erasing a memory or a subject changes past runs. */
import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, LARGEST_PAGE, unwrap } from "@/api/client";
import { pollDelay } from "@/memory/pending";

export const byRun = (id: string) => ({ path: { execution_id: id } });

/** Begins the key of everything about a run that changes while it goes on. */
export const runKey = (id: string) => ["memory", "run", id];

export const runOf = (id: string) =>
  queryOptions({
    queryKey: runKey(id),
    queryFn: () => unwrap(api.GET("/api/execution/{execution_id}", { params: byRun(id) })),
    staleTime: 0,
  });

export const fetchRunMemory = (id: string) =>
  unwrap(api.GET("/api/execution/{execution_id}/memory", { params: byRun(id) }));

/** Asked afresh once the run has `ended`, and again for as long as more is to come. */
export const memoryOf = (id: string, ended: boolean) =>
  queryOptions({
    queryKey: [...runKey(id), "memory", ended],
    queryFn: () => fetchRunMemory(id),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => pollDelay(state.data),
  });

export const setupOf = (id: string) =>
  queryOptions({
    queryKey: ["memory", "setup", id],
    queryFn: () => unwrap(api.GET("/api/execution/{execution_id}/setup", { params: byRun(id) })),
    staleTime: Infinity,
  });

/** Asked afresh once the run has `ended`, since an answer on its way may be from before. */
export const stepsOf = (id: string, ended: boolean) =>
  infiniteQueryOptions({
    queryKey: [...runKey(id), "steps", ended],
    placeholderData: keepPreviousData,
    queryFn: ({ pageParam: cursor }) => {
      const params = { ...byRun(id), query: { limit: LARGEST_PAGE, cursor } };
      return unwrap(api.GET("/api/execution/{execution_id}/steps", { params }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    staleTime: 0,
  });
