import type { DocumentEntry, DocumentReport } from "@/shared/api/types";
import { count } from "@/shared/format/format";

export const sizeOf = ({ pages, passages }: Pick<DocumentEntry, "pages" | "passages">) =>
  passages === 0
    ? "Removed"
    : [pages > 0 && count(pages, "page"), count(passages, "passage")].filter(Boolean).join(" · ");

/** What a file that was read did to its pool. */
export function describeReport(name: string, { documents }: DocumentReport) {
  const changed = documents.filter(({ added, removed }) => added + removed > 0);
  const [only] = documents;
  if (only?.name !== name) {
    const unchanged = documents.length - changed.length;
    const detail = `${count(changed.length, "document")} added or changed`;
    return {
      title: `Read ${name}`,
      detail: unchanged ? `${detail}, ${unchanged.toLocaleString()} unchanged` : detail,
    };
  }
  if (changed.length === 0) return { title: `No passage of ${name} has changed` };
  if (only.version === 1) return { title: `Added ${name}`, detail: sizeOf(only) };
  return {
    title: `${name} is now at version ${only.version}`,
    detail: `${count(only.added, "passage")} added, ${only.removed.toLocaleString()} removed`,
  };
}
