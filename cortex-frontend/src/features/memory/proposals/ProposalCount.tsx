import { useInfiniteQuery } from "@tanstack/react-query";
import { proposalsFor } from "./queries";

export function ProposalCount({ poolId }: { poolId: string }) {
  const { data, hasNextPage } = useInfiniteQuery(proposalsFor(poolId));
  const amount = data?.pages.flatMap((page) => page.items).length;
  if (!amount) return null;
  return (
    <span className="relative min-w-4.5 rounded-full bg-memory px-1.25 py-px text-center text-xs font-semibold text-card tabular-nums">
      {amount.toLocaleString()}
      {hasNextPage && "+"}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
