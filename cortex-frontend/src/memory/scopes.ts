import type { Memory } from "@/api/types";

/** The agent whose own memory this is. A pool's scope is `owner::pool`; an agent's adds `::agent`. */
export const privateTo = (memory: Memory) => memory.scope.split("::")[2];

/** A proposal, like what a comparison learns, is kept in a pool of its run's own. */
export const isProposal = ({ pool_id, source }: Memory) => pool_id === source.execution_id;

export const isPrivate = (memory: Memory) => privateTo(memory) !== undefined;
