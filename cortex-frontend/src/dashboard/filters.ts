/** The dashboard's filters, as the address has them and as the server takes them. */
import type { HealthPart, MemoryQuery } from "@/api/types";
import type { Params } from "@/shell/address";

export const STATUS_LABELS = {
  active: "Active",
  superseded: "Superseded",
  retired: "Retired",
  any: "Any status",
};

export const FLAG_LABELS: Record<HealthPart["flag"], string> = {
  disputed: "Disputed",
  repetitive: "Repetitive",
  stale: "Stale",
  unconfirmed: "Unconfirmed",
};

const FILTERS = ["q", "subject", "agent", "category", "status", "from", "to", "flag"];

export const NO_FILTERS: Params = Object.fromEntries(FILTERS.map((name) => [name, null]));

export const isFiltered = (params: Params) => FILTERS.some((name) => params[name]);

const keyOf = <Key extends string>(labels: Record<Key, string>, value: Params[string]) =>
  Object.keys(labels).find((key): key is Key => key === value);

/** When a day begins on the reader's clock, which is the clock that the list's dates are shown on. */
export function startOfDay(day: Params[string], daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return /^\d{4}-/.test(day ?? "") && start.getTime() ? start.toISOString() : undefined;
}

/** A value that makes no sense, as in an address edited by hand, filters nothing. */
export function toQuery(poolId: string, params: Params): MemoryQuery {
  return {
    pool_id: poolId,
    private: params.private || undefined,
    q: params.q?.trim() || undefined,
    subject: params.subject || undefined,
    agent: params.agent || undefined,
    category: params.category || undefined,
    status: keyOf(STATUS_LABELS, params.status),
    flag: keyOf(FLAG_LABELS, params.flag),
    since: startOfDay(params.from),
    until: startOfDay(params.to, 1), // The last day is included, and the server's bound is not.
  };
}
