import type { Memory } from "@/api/types";

/** The agent whose own memory this is. A pool's scope is `owner::pool`; an agent's adds `::agent`. */
export const privateTo = (memory: Memory) => memory.scope.split("::")[2];

export const isPrivate = (memory: Memory) => privateTo(memory) !== undefined;
