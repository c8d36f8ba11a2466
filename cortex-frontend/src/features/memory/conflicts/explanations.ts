/**
 * Explains each decision. Where a subject's fact contradicts a general one, it affects only that
 * subject.
 */
import type { Conflict } from "@/shared/api/types";

type Resolution = NonNullable<Conflict["resolution"]>;
type Side = "A" | "B";

const opposite = (side: Side) => (side === "A" ? "B" : "A");

/** The subject of an exception, and which side is its own fact and which the general one. */
function exceptionIn({ exception_for: subject, a }: Conflict) {
  const own: Side = a.subject ? "A" : "B";
  return subject ? { subject, own, general: opposite(own) } : undefined;
}

/** What a document's rival is called. */
export const rivalOf = ({ b }: Conflict) => (b.basis === "agent" ? "claim" : "fact");

const PASSAGE_STAYS =
  "Agents get this passage whatever you decide. If it is wrong, add a corrected file of the same name.";

export function keepLabel(conflict: Conflict, side: Side): string {
  if (!conflict.passage) return `Keep ${side}`;
  return `The ${side === "A" ? "document" : rivalOf(conflict)} is right`;
}

export function explainException(conflict: Conflict): string | undefined {
  if (conflict.passage) return conflict.resolution ? undefined : PASSAGE_STAYS;
  const exception = exceptionIn(conflict);
  if (!exception) return undefined;
  const { subject, own, general } = exception;
  const standing = `${general} is a general fact, and ${own} is only about ${subject}.`;
  return conflict.resolution
    ? `${standing} This did not change what others are told.`
    : `${standing} Whatever you decide, everyone else still gets ${general}. If it is wrong for everybody, open it to edit or retire it.`;
}

export function keepHint(conflict: Conflict, side: Side): string {
  const exception = exceptionIn(conflict);
  if (conflict.passage && side === "B")
    return `The ${rivalOf(conflict)} stays, and is no longer marked as disputed`;
  return exception?.own === side
    ? `Runs about ${exception.subject} get ${side}, and all others still get ${exception.general}`
    : `${side} stays, and agents no longer get ${opposite(side)}`;
}

export function mergeHint({ exception_for: subject }: Conflict): string {
  return subject
    ? `Give runs about ${subject} one fact in place of both, which you see first`
    : "Replace both with one fact, which you see first";
}

export function describeOutcome(conflict: Conflict, resolution: Resolution): string {
  const exception = exceptionIn(conflict);
  const { passage } = conflict;
  const only = (side?: Side) =>
    exception && side !== exception.general ? `, for ${exception.subject} only` : "";
  // A counts as the newer when it was stated again after B.
  const successor = conflict.kept_id === conflict.a.id ? "A" : "B";
  return {
    keep_a: `Kept ${passage ? "what the document says" : "A"}${only("A")}`,
    keep_b: `Kept ${passage ? `the ${rivalOf(conflict)}` : "B"}${only("B")}`,
    merge: `Merged into one fact${only()}`,
    dismiss: `Dismissed: both ${passage ? "" : "facts "}stand`,
    superseded: `${successor} took over, as the ${successor === "A" ? "last stated" : "newer fact"}`,
    lapsed: `Closed when ${passage ? `the document or the ${rivalOf(conflict)}` : "one of the facts"} changed`,
  }[resolution];
}
