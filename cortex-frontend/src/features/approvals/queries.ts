import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Verdict } from "@/shared/api/types";
import { hasDraft } from "@/shared/ui/drafts";

// Polled, because this tab gets no events from runs started by API or on a schedule.
const POLL_MS = 15_000;
// An edited call comes back for approval within moments, so polling speeds up after an edit.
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

/** How many approvals wait, and which triggers have failed. Refreshed with the approvals. */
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

/** Decide several approvals, skipping those being edited. Returns a summary for the user. */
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
