import type { Memory } from "@/shared/api/types";
import type { Params } from "@/shared/navigation/address";
import { dashboardPath } from "@/shared/navigation/paths";

/** Where a fact or a message is, and who put it there. */
export type Kept = Pick<Memory, "scope" | "pool_id" | "source">;

export const poolOf = (scope: string) => scope.split("::")[1] ?? "";

/** The agent whose own memory this is. A pool's scope is `owner::pool`; an agent's adds `::agent`. */
export const privateTo = ({ scope }: Pick<Kept, "scope">) => scope.split("::")[2];

/** A proposal, like what a comparison learns, is kept in a pool of its run's own. */
export const isProposal = ({ pool_id, source }: Kept) => pool_id === source.execution_id;

/** In a run's own pool, what is meant for a common pool is filed under a name like an agent's. */
export function isPrivate(memory: Kept) {
  const agent = privateTo(memory);
  return agent !== undefined && !(agent.startsWith("pool-") && isProposal(memory));
}

/** The dashboard's list of the place where a memory is kept. */
export const besideMemory = (memory: Kept, params: Params) =>
  dashboardPath({ pool: memory.pool_id, private: privateTo(memory), ...params });
