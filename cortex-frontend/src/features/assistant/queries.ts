import { infiniteQueryOptions, queryOptions, type InfiniteData } from "@tanstack/react-query";
import { refreshMemory } from "@/features/memory/pools/queries";
import { ownZone } from "@/features/tasks/timeZone";
import { api, ApiError, BY_CURSOR, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Turn, TurnPage } from "@/shared/api/types";
import { browserZone } from "@/shared/format/timeZones";

// Polled, because schedules and other tabs add threads and turns.
export const IDLE_POLL_MS = 15_000;
const TURNS_AT_ONCE = 30;

type TurnPages = InfiniteData<TurnPage, string | undefined>;

const NO_TURNS: TurnPage = { items: [], next_cursor: null };
const byThread = (thread_id: string) => ({ path: { thread_id } });

export const allThreads = infiniteQueryOptions({
  queryKey: ["threads"],
  queryFn: ({ pageParam: cursor }) =>
    unwrap(api.GET("/v1/agent/threads", { params: { query: { cursor } } })),
  ...BY_CURSOR,
  refetchInterval: IDLE_POLL_MS,
});

/** Under the list's key, so that it is refreshed with the list. */
export const oneThread = (id: string) =>
  queryOptions({
    queryKey: [...allThreads.queryKey, id],
    queryFn: () => unwrap(api.GET("/v1/agent/threads/{thread_id}", { params: byThread(id) })),
  });

export const refreshThreads = () =>
  queryClient.invalidateQueries({ queryKey: allThreads.queryKey });

async function fetchTurns(id: string, cursor?: string): Promise<TurnPage> {
  const params = { ...byThread(id), query: { cursor, limit: TURNS_AT_ONCE } };
  try {
    return await unwrap(api.GET("/v1/agent/threads/{thread_id}/turns", { params }));
  } catch (error) {
    // A thread exists from its first message on.
    if (error instanceof ApiError && error.status === 404) return NO_TURNS;
    throw error;
  }
}

export const turnsOf = (id: string) =>
  infiniteQueryOptions({
    // Under "memory", since turns show conflicts and what can be undone.
    queryKey: ["memory", "thread", id],
    queryFn: ({ pageParam: cursor }) => fetchTurns(id, cursor),
    ...BY_CURSOR,
    staleTime: 0,
  });

export const refreshTurns = (id: string) =>
  queryClient.invalidateQueries({ queryKey: turnsOf(id).queryKey });

/** `seen` lists the pending approvals on screen. The message can decide only those. */
export async function sendMessage(id: string, text: string, seen: string[]) {
  const request = { params: byThread(id), body: { text, seen, time_zone: browserZone() } };
  const turn = await unwrap(api.POST("/v1/agent/threads/{thread_id}/turns", request));
  const { queryKey } = turnsOf(id);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, (known) => withTurn(turn, known));
}

function withTurn(turn: Turn, known?: TurnPages): TurnPages {
  const [newest = NO_TURNS, ...older] = known?.pages ?? [];
  const listed = newest.items.some(({ id }) => id === turn.id);
  const items = listed ? newest.items : [turn, ...newest.items];
  return { pages: [{ ...newest, items }, ...older], pageParams: known?.pageParams ?? [undefined] };
}

/** The turns are read again after a refusal too, since it means that something changed elsewhere. */
export async function undoTurn(thread_id: string, turn_id: number) {
  const params = { path: { thread_id, turn_id } };
  await api
    .POST("/v1/agent/threads/{thread_id}/turns/{turn_id}/undo", { params })
    .finally(refreshMemory);
  void refreshZone();
}

export const refreshZone = () => queryClient.invalidateQueries({ queryKey: ownZone.queryKey });

export async function renameThread(id: string, title: string) {
  await api.PATCH("/v1/agent/threads/{thread_id}", { params: byThread(id), body: { title } });
  await refreshThreads();
}

export async function deleteThread(id: string) {
  await api.DELETE("/v1/agent/threads/{thread_id}", { params: byThread(id) });
  void queryClient.resetQueries({ queryKey: turnsOf(id).queryKey });
  await refreshThreads();
}

export const keepAsCanvas = (thread_id: string, turn_id: number) =>
  unwrap(
    api.POST("/v1/agent/threads/{thread_id}/turns/{turn_id}/canvas", {
      params: { path: { thread_id, turn_id } },
    }),
  );
