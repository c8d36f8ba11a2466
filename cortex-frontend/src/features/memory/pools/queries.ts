/** Every key here begins with "memory", because one change can show in lists, counts and runs. */
import {
  infiniteQueryOptions,
  keepPreviousData,
  queryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { allPages, api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { MemoryQuery, Pool } from "@/shared/api/types";
import { toastFailure } from "@/shared/ui/toasts";
import { pollDelay } from "./pendingWork";

const PAGE_SIZE = 20;
// Polled, because other people, triggers and programs write to pools too.
const IDLE_POLL_MS = 15_000;

export const refreshMemory = () => queryClient.invalidateQueries({ queryKey: ["memory"] });

export const poolKey = (poolId: string, ...rest: unknown[]) => ["memory", "pool", poolId, ...rest];

export const byPool = (poolId: string) => ({ path: { pool_id: poolId } });

/** What counts as a change in a pool. Pending checks count only when they start or finish. */
const progressOf = (pool: Pool) =>
  [
    pool.memories,
    pool.documents,
    pool.open_conflicts,
    pool.needs_review,
    pool.learning_pending,
    pool.checks_pending > 0,
  ].join();

export const allPools = queryOptions({
  queryKey: ["memory", "pools"],
  async queryFn({ client, queryKey }): Promise<Pool[]> {
    const pools = await allPages((cursor) =>
      unwrap(api.GET("/api/pools", { params: { query: { limit: LARGEST_PAGE, cursor } } })),
    );
    // Facts are learned and checked in the background, and these counts are the only sign of it.
    for (const before of client.getQueryData<Pool[]>(queryKey) ?? []) {
      const now = pools.find(({ id }) => id === before.id);
      if (now && progressOf(now) !== progressOf(before)) {
        for (const queryKey of [poolKey(now.id), ["memory", "one"], ["memory", "run"]]) {
          void client.invalidateQueries({ queryKey });
        }
      }
    }
    return pools;
  },
  refetchInterval: ({ state }) => {
    const delays = state.data?.flatMap((pool) => pollDelay(pool) || []) ?? [];
    return Math.min(IDLE_POLL_MS, ...delays);
  },
});

export const usePool = (id: string | undefined) =>
  useQuery({ ...allPools, select: (pools) => pools.find((pool) => pool.id === id) }).data;

export const listMemories = (query: MemoryQuery) =>
  unwrap(api.GET("/api/memory", { params: { query } }));

/** Newest first, or best first when searching. */
export const poolMemories = (poolId: string, search = "") =>
  infiniteQueryOptions({
    queryKey: poolKey(poolId, "memories", search),
    queryFn: ({ pageParam: cursor }) =>
      listMemories({ pool_id: poolId, q: search || undefined, limit: PAGE_SIZE, cursor }),
    ...BY_CURSOR,
    placeholderData: keepPreviousData,
  });

export const openConflicts = (poolId: string) =>
  queryOptions({
    queryKey: poolKey(poolId, "conflicts"),
    queryFn: () =>
      unwrap(
        api.GET("/api/conflicts", { params: { query: { pool_id: poolId, limit: LARGEST_PAGE } } }),
      ),
  });

/** `agent` asks about that agent's private memory instead of the pool. */
export const poolFacets = (poolId: string, agent?: string | null) =>
  queryOptions({
    queryKey: poolKey(poolId, "facets", agent ?? null),
    queryFn: () =>
      unwrap(
        api.GET("/api/pools/{pool_id}/facets", {
          params: { ...byPool(poolId), query: { private: agent } },
        }),
      ),
  });

/** The props of a switch for one of a pool's settings. */
export function usePoolSwitch(pool: Pool, setting: "newest_wins" | "review") {
  const { isPending, variables, mutate } = useMutation({
    mutationFn: (on: boolean) =>
      api.PATCH("/api/pools/{pool_id}", { params: byPool(pool.id), body: { [setting]: on } }),
    scope: { id: setting }, // Quick flips reach the server in order.
    onSuccess: refreshMemory,
    onError: toastFailure("The setting wasn’t saved"),
  });
  return { checked: isPending ? variables : pool[setting], onChange: mutate };
}
