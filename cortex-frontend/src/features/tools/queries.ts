import { infiniteQueryOptions, queryOptions, useQuery } from "@tanstack/react-query";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { Tool } from "@/shared/api/types";

export const allTools = queryOptions({
  queryKey: ["tools"],
  queryFn: async () => (await unwrap(api.GET("/api/tools"))).items,
});

export const useTool = (name?: string | null) =>
  useQuery({ ...allTools, enabled: Boolean(name) }).data?.find((tool) => tool.name === name);

export const EFFECTS: Record<Tool["effect"], string> = {
  read: "Only reads",
  write: "Saves without asking",
  outside: "Asks before it acts",
};

/** One run's, or else all of the caller's. Erasing a memory changes receipts, hence the key. */
export const actionsOf = (execution_id?: string) =>
  infiniteQueryOptions({
    queryKey: ["memory", "run", execution_id, "actions"],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/api/actions", { params: { query: { execution_id, cursor } } })),
    ...BY_CURSOR,
    staleTime: 0,
  });
