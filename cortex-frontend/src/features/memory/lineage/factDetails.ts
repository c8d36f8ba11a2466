import type { Memory } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";

/** Who vouches for a fact. */
export function describeBasis({ basis, said_by, source }: Memory): string {
  if (basis === "agent") return "An agent’s claim, unverified";
  if (basis === "document")
    return source.kind === "file" ? `A document: ${source.name}` : "A document";
  const name = said_by ?? (source.kind === "person" && source.name);
  return name ? `A person: ${name}` : "A person";
}

/** When a fact held. An inactive fact with no end date was wrong, rather than outdated. */
export function describeValidity({ status, valid_from, valid_to }: Memory): string {
  const from = formatDate(valid_from);
  if (status === "active") return `Since ${from}`;
  return valid_to ? `${from} to ${formatDate(valid_to)}` : `Stated from ${from}, then set aside`;
}
