import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Price, UsageQuery } from "@/shared/api/types";

const ROWS_AT_A_TIME = 8;

const fetchUsage = (query: UsageQuery) => unwrap(api.GET("/api/usage", { params: { query } }));

/** As many rows as one answer holds, which is more than any period has days. */
export const usageOf = (query: UsageQuery) =>
  queryOptions({
    queryKey: ["usage", query],
    queryFn: () => fetchUsage({ ...query, limit: LARGEST_PAGE }),
    staleTime: 0,
  });

export const usagePages = (query: UsageQuery) =>
  infiniteQueryOptions({
    queryKey: ["usage", "pages", query],
    queryFn: ({ pageParam: cursor }) => fetchUsage({ ...query, limit: ROWS_AT_A_TIME, cursor }),
    ...BY_CURSOR,
    staleTime: 0,
  });

/** What a budget can be set for. */
export interface Holder {
  kind: "org" | "canvas";
  id: string;
}

const ORG_BUDGET = "/api/orgs/{org_id}/budget";
const CANVAS_BUDGET = "/api/canvases/{canvas_id}/budget";

export const budgetOf = ({ kind, id }: Holder) =>
  queryOptions({
    queryKey: ["budget", id],
    queryFn: () =>
      unwrap(
        kind === "org"
          ? api.GET(ORG_BUDGET, { params: { path: { org_id: id } } })
          : api.GET(CANVAS_BUDGET, { params: { path: { canvas_id: id } } }),
      ),
    staleTime: 0,
  });

export async function setBudget({ kind, id }: Holder, monthly_usd: number | null) {
  const body = { monthly_usd };
  const budget = await unwrap(
    kind === "org"
      ? api.PUT(ORG_BUDGET, { params: { path: { org_id: id } }, body })
      : api.PUT(CANVAS_BUDGET, { params: { path: { canvas_id: id } }, body }),
  );
  queryClient.setQueryData(budgetOf({ kind, id }).queryKey, budget);
}

export const ownPrices = queryOptions({
  queryKey: ["prices"],
  queryFn: async () => (await unwrap(api.GET("/api/prices"))).items,
});

const refreshPrices = () => queryClient.invalidateQueries({ queryKey: ownPrices.queryKey });

export const setPrice = (body: Price) => api.PUT("/api/prices", { body }).then(refreshPrices);

export const removePrice = (model: string) =>
  api.DELETE("/api/prices", { params: { query: { model } } }).then(refreshPrices);
