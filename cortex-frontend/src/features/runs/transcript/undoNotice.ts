import type { RunMemory } from "@/shared/api/types";
import { count } from "@/shared/format/format";

/** Undoing a run keeps the facts that have another source. */
export function describeUndo({ added, repeated }: Pick<RunMemory, "added" | "repeated">) {
  const { length } = [...added, ...repeated].filter(({ status }) => status === "active");
  if (length === 0) return "What this run learned has been undone.";
  const [stay, them] = length === 1 ? ["stays", "it"] : ["stay", "them"];
  return `This run no longer counts as a source, but ${count(length, "fact")} ${stay} active: a person or another source stands behind ${them}.`;
}
