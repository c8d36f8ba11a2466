import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, LARGEST_PAGE, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";
import type { Verdict } from "@/api/types";

// Runs started by API or on a schedule announce nothing to this tab.
const POLL_MS = 15_000;
// A revised call is asked about again as soon as a worker has taken its run up.
const AFTER_REVISING = { pollMs: 500, forMs: 10_000 };

let revisedAt = 0;

const refetchInterval = () =>
  Date.now() - revisedAt < AFTER_REVISING.forMs ? AFTER_REVISING.pollMs : POLL_MS;

export const pendingApprovals = infiniteQueryOptions({
  queryKey: ["approvals"],
  queryFn: ({ pageParam: cursor }) =>
    unwrap(api.GET("/api/approvals", { params: { query: { limit: LARGEST_PAGE, cursor } } })),
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page) => page.next_cursor,
  refetchInterval,
});

/** How many approvals wait, and which triggers have failed. Its key refreshes it with the list. */
export const attention = queryOptions({
  queryKey: [...pendingApprovals.queryKey, "attention"],
  queryFn: () => unwrap(api.GET("/api/attention")),
  refetchInterval,
});

export const refreshApprovals = () =>
  queryClient.invalidateQueries({ queryKey: pendingApprovals.queryKey });

export function decide(id: string, body: Verdict) {
  if (body.decision === "revise") revisedAt = Date.now();
  return unwrap(
    api.POST("/api/approvals/{approval_id}", { params: { path: { approval_id: id } }, body }),
  );
}

export const decideAll = (ids: string[], decision: "approve" | "reject") =>
  unwrap(api.POST("/api/approvals/bulk", { body: { ids, decision } }));
