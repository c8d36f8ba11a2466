import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Verdict } from "@/shared/api/types";
import { hasDraft } from "@/shared/ui/drafts";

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
  ...BY_CURSOR,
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

/** Those with an open edit go on waiting. Answers with what happened, in a few sentences. */
export async function decideAll(chosen: string[], decision: "approve" | "reject") {
  const ids = chosen.filter((id) => !hasDraft(id));
  const { decided } =
    ids.length > 0
      ? await unwrap(api.POST("/api/approvals/bulk", { body: { ids, decision } }))
      : { decided: [] };
  const [late, edited] = [ids.length - decided.length, chosen.length - ids.length];
  return [
    `${decision === "approve" ? "Approved" : "Rejected"} ${decided.length.toLocaleString()}.`,
    late > 0 && `${late.toLocaleString()} had been settled already.`,
    edited > 0 &&
      `${edited.toLocaleString()} with an open edit ${edited === 1 ? "still waits" : "still wait"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
