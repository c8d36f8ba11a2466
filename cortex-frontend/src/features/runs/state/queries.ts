/** Keys here begin with "memory", because erasing a memory or a subject changes past runs. */
import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { pollDelay } from "@/features/memory/pools/pendingWork";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { byRun, runKey } from "@/shared/api/runs";
import type { Execution, Summary } from "@/shared/api/types";
import { toastFailure } from "@/shared/ui/toasts";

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

/** Only this summary counts the memory work, so it is asked afresh as that gets done. */
export const storedSummaryOf = (id: string, { learning_pending, checks_pending }: Summary) =>
  queryOptions({
    queryKey: [...runKey(id), "summary", learning_pending, checks_pending],
    queryFn: async () =>
      (await unwrap(api.GET("/api/execution/{execution_id}", { params: byRun(id) }))).summary,
    placeholderData: keepPreviousData,
  });

/** Not under "memory", or each new fact would have a chat ask again for all its turns. */
export const citationsOf = (id: string, ended: boolean, erasures: number) =>
  queryOptions({
    queryKey: ["citations", id, ended, erasures],
    queryFn: async () =>
      (await unwrap(api.GET("/api/execution/{execution_id}", { params: byRun(id) }))).citations,
    placeholderData: keepPreviousData,
    staleTime: 60_000,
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
    ...BY_CURSOR,
    staleTime: 0,
  });

/** The assistant labels its runs with their thread's id, which says nothing to a reader. */
export const runLabel = ({ label, thread_id }: Execution) => (thread_id ? null : label);

/** Ask the server to stop. The run's last event reports that it has. */
export async function stopRun(id: string) {
  try {
    await api.POST("/api/execution/{execution_id}/cancel", { params: byRun(id) });
  } catch (error) {
    toastFailure("The run didn’t stop")(error);
  }
}
