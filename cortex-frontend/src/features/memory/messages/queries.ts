import { infiniteQueryOptions, keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { MessageQuery } from "@/shared/api/types";
import { poolKey } from "../pools/queries";

const PAGE_SIZE = 20;

const listMessages = (query: MessageQuery) =>
  unwrap(api.GET("/api/memory/messages", { params: { query } }));

/** Newest first. */
export const poolMessages = (query: MessageQuery) =>
  infiniteQueryOptions({
    queryKey: poolKey(query.pool_id, "messages", query),
    queryFn: ({ pageParam: cursor }) => listMessages({ ...query, limit: PAGE_SIZE, cursor }),
    ...BY_CURSOR,
    placeholderData: keepPreviousData,
  });

/** Undefined until that is known. */
export function useHasMessages(query: MessageQuery, enabled = true) {
  const { data, isError } = useQuery({
    queryKey: poolKey(query.pool_id, "any message", query),
    queryFn: async () => (await listMessages({ ...query, limit: 1 })).items.length > 0,
    enabled,
  });
  return isError ? false : data;
}
