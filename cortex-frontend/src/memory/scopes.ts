import type { Memory } from "@/api/types";

/** A pool's scope is `owner::pool`; an agent's own adds `::agent`. */
export const isPrivate = (memory: Memory) => memory.scope.split("::").length === 3;
