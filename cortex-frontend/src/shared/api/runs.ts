import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "./client";

export const byRun = (id: string) => ({ path: { execution_id: id } });

/** Begins the key of everything about a run that changes while it goes on. */
export const runKey = (id: string) => ["memory", "run", id];

export const runOf = (id: string) =>
  queryOptions({
    queryKey: runKey(id),
    queryFn: () => unwrap(api.GET("/api/execution/{execution_id}", { params: byRun(id) })),
    staleTime: 0,
  });
