import { useInfiniteQuery } from "@tanstack/react-query";
import { CountBadge } from "@/shared/ui/CountBadge";
import { proposalsFor } from "./queries";

export function ProposalCount({ poolId }: { poolId: string }) {
  const { data, hasNextPage } = useInfiniteQuery(proposalsFor(poolId));
  const amount = data?.pages.flatMap((page) => page.items).length;
  return <CountBadge amount={amount} more={hasNextPage} what="waiting" colour="bg-memory" />;
}
