import { useInfiniteQuery } from "@tanstack/react-query";
import { pendingApprovals } from "./queries";

export function ApprovalCount() {
  const { data, hasNextPage } = useInfiniteQuery(pendingApprovals);
  const amount = data?.pages.reduce((sum, page) => sum + page.items.length, 0);
  if (!amount) return null;
  return (
    <span className="relative min-w-4.5 shrink-0 rounded-full bg-running px-1.25 py-px text-center text-xs font-semibold text-card tabular-nums">
      {amount.toLocaleString()}
      {hasNextPage && "+"}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
