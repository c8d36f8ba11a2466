export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString()} ${amount === 1 ? singular : plural}`;
}

const compactFormat = new Intl.NumberFormat(undefined, {
  notation: "compact",
  maximumFractionDigits: 1,
});

/** Such as "1.2M". */
export const formatCompact = (amount: number) => compactFormat.format(amount);

const LEAST_USD = 0.0001;

/** US dollars. One call often costs less than a cent, which must not read as nothing. */
export function formatMoney(usd: number, mostDigits = usd < 0.1 ? 4 : 2): string {
  if (usd > 0 && usd < LEAST_USD) return `<${formatMoney(LEAST_USD)}`;
  return usd.toLocaleString(undefined, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits: mostDigits,
  });
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`;
  const megabytes = Math.round(bytes / 1e6);
  return megabytes < 1000 ? `${megabytes} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function formatSeconds(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours > 0) return `${hours}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export function formatDuration(ms: number): string {
  return ms < 10_000 ? `${(ms / 1000).toFixed(1)}s` : formatSeconds(Math.round(ms / 1000));
}

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const wholeDayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const DAY_MS = 86_400_000;

/** A date without a time is stored as midnight in UTC, and is the same day everywhere. */
export const formatDate = (iso: string) =>
  (Date.parse(iso) % DAY_MS === 0 ? wholeDayFormat : dateFormat).format(new Date(iso));

const momentFormat = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

export const formatMoment = (iso: string) => momentFormat.format(new Date(iso));

export const countMemories = (amount: number) => count(amount, "memory", "memories");

/** Such as "4 memories and 1 document". Without memories, the documents stand alone. */
export const countHoldings = ({ memories, documents }: { memories: number; documents: number }) =>
  [(memories || !documents) && countMemories(memories), documents && count(documents, "document")]
    .filter(Boolean)
    .join(" and ");

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
