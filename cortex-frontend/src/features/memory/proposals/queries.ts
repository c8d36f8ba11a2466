import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { count } from "@/shared/format/format";
import { toast } from "@/shared/ui/toasts";
import { byPool, poolKey, refreshMemory } from "../pools/queries";

const PROPOSALS = "/api/pools/{pool_id}/proposals";
const POLL_MS = 5_000;

export type Review = { ids: string[]; decision: "accept" | "reject" };

export const proposalsFor = (poolId: string) =>
  infiniteQueryOptions({
    queryKey: poolKey(poolId, "proposals"),
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET(PROPOSALS, {
          params: { ...byPool(poolId), query: { limit: LARGEST_PAGE, cursor } },
        }),
      ),
    ...BY_CURSOR,
    // Facts may be proposed long after their run, and the pool's counts give no sign of them.
    refetchInterval: POLL_MS,
  });

export async function review(poolId: string, { ids, decision }: Review) {
  try {
    for (let start = 0; start < ids.length; start += LARGEST_PAGE) {
      const body = { memory_ids: ids.slice(start, start + LARGEST_PAGE), decision };
      await api.POST(PROPOSALS, { params: byPool(poolId), body });
    }
  } finally {
    await refreshMemory();
  }
  const verb = decision === "accept" ? "Accepted" : "Rejected";
  toast({ key: "changed", tone: "memory", title: `${verb} ${count(ids.length, "proposal")}` });
}
