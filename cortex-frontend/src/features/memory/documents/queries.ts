import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import { byPool, poolKey } from "../pools/queries";

const PAGE_SIZE = 50;

export const ONE_DOCUMENT = "/api/pools/{pool_id}/documents/{name}";

/** By name. */
export const poolDocuments = (poolId: string, subject?: string, removed = false) =>
  infiniteQueryOptions({
    queryKey: poolKey(poolId, "documents", subject ?? null, removed),
    queryFn: ({ pageParam: cursor }) => {
      const params = { ...byPool(poolId), query: { subject, removed, limit: PAGE_SIZE, cursor } };
      return unwrap(api.GET("/api/pools/{pool_id}/documents", { params }));
    },
    ...BY_CURSOR,
    placeholderData: keepPreviousData,
  });
