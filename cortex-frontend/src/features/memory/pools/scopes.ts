import type { Memory } from "@/shared/api/types";
import type { Params } from "@/shared/navigation/address";
import { dashboardPath } from "@/shared/navigation/paths";

/** Where a fact or a message is, and who put it there. */
export type MemoryLocation = Pick<Memory, "scope" | "pool_id" | "source">;

export const poolOf = (scope: string) => scope.split("::")[1] ?? "";

/** The agent whose own memory this is. A pool's scope is `owner::pool`; an agent's adds `::agent`. */
export const privateTo = ({ scope }: Pick<MemoryLocation, "scope">) => scope.split("::")[2];

/** A proposal, like what a comparison learns, is kept in a pool of its run's own. */
export const isProposal = ({ pool_id, source }: MemoryLocation) => pool_id === source.execution_id;

/** Proposals for a shared pool have a scope ending in `::pool-…`, and are not private. */
export function isPrivate(memory: MemoryLocation) {
  const agent = privateTo(memory);
  return agent !== undefined && !(agent.startsWith("pool-") && isProposal(memory));
}

/** The dashboard's address for the pool, or the private memory, that holds a memory. */
export const pathInPool = (memory: MemoryLocation, params: Params) =>
  dashboardPath({ pool: memory.pool_id, private: privateTo(memory), ...params });
