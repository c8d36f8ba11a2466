/** The dashboard's filters, as the address has them and as the server takes them. */
import type { Facet, HealthPart, MemoryQuery, MessageQuery } from "@/shared/api/types";
import { LAST_DAY, startOfDay } from "@/shared/format/days";
import type { Params } from "@/shared/navigation/address";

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

const FILTERS = [
  "q",
  "subject",
  "agent",
  "category",
  "status",
  "from",
  "to",
  "flag",
  "needs_review",
  "as_of",
  "known_at",
] satisfies (keyof MemoryQuery | "from" | "to")[];

export const NO_FILTERS: Params = Object.fromEntries(FILTERS.map((name) => [name, null]));

export const isFiltered = (params: Params) => FILTERS.some((name) => params[name]);

const keyOf = <Key extends string>(labels: Record<Key, string>, value: Params[string]) =>
  Object.keys(labels).find((key): key is Key => key === value);

export interface ChosenDay {
  /** Whether to show what held on the day, or what Cortex believed on it. */
  sense: "as_of" | "known_at";
  day: string;
  /** Its last moment. */
  end: string;
}

/** The day that the pool is viewed as of, or undefined for now. */
export function chosenDay(params: Params): ChosenDay | undefined {
  for (const sense of ["as_of", "known_at"] as const) {
    const day = params[sense] ?? "";
    // A year that is still being typed begins with a zero.
    const next = !day.startsWith("0") && day <= LAST_DAY && startOfDay(day, 1);
    if (next) return { sense, day, end: new Date(Date.parse(next) - 1).toISOString() };
  }
}

/** A value that makes no sense, as in an address edited by hand, filters nothing. */
export function toQuery(poolId: string, params: Params): MemoryQuery {
  const day = chosenDay(params);
  return {
    pool_id: poolId,
    private: params.private || undefined,
    q: params.q?.trim() || undefined,
    subject: params.subject || undefined,
    agent: params.agent || undefined,
    category: params.category || undefined,
    ...(day ? { [day.sense]: day.end } : { status: keyOf(STATUS_LABELS, params.status) }),
    needs_review: params.needs_review === "true" || undefined,
    flag: keyOf(FLAG_LABELS, params.flag),
    since: startOfDay(params.from),
    until: startOfDay(params.to, 1), // The last day is included, and the server's bound is not.
  };
}

export const toMessageQuery = (poolId: string, params: Params): MessageQuery => ({
  pool_id: poolId,
  private: params.private || undefined,
  subject: params.subject || undefined,
  as_of: chosenDay(params)?.end,
});

/** Drops the counts, which are of facts and would mislead in a list of anything else. */
export const withoutCounts = (facets?: Facet[]) =>
  facets?.map(({ value, label }) => ({ value, label }));
