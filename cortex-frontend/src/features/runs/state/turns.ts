/** The runs of a conversation. */
import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Execution } from "@/shared/api/types";

const TURNS_AT_ONCE = 30;

type Which = { conversation_key: string } | { canvas_id: string; conversation_id: string };

const TURNS_KEY = ["memory", "turns"];

/** Oldest first. The next page holds earlier ones. */
export const turnsOf = (which: Which) =>
  infiniteQueryOptions({
    queryKey: [...TURNS_KEY, which],
    queryFn: ({ pageParam: cursor }) => {
      const query = { ...which, cursor, limit: TURNS_AT_ONCE };
      return unwrap(api.GET("/api/execution", { params: { query } }));
    },
    ...BY_CURSOR,
    select: ({ pages }) => pages.flatMap(({ items }) => items).reverse(),
    staleTime: 0,
  });

export async function refreshTurns() {
  // A first load that is under way would be kept, though it may be from before the newest turn.
  await queryClient.cancelQueries({ queryKey: TURNS_KEY });
  await queryClient.invalidateQueries({ queryKey: TURNS_KEY });
}

/** A turn that was retried has several runs, of which the last counts. */
export const withoutRetried = (runs: Execution[]) => [
  ...new Map(runs.map((run) => [run.turn, run])).values(),
];
