import { diffArrays } from "diff";

// Words as the server splits them, so that its evidence can be found again.
const WORDS = /([\p{L}\p{N}\p{M}]+)/u;
const MOST_EDITS = 1_000;

interface Piece {
  text: string;
  mark?: "differs" | "evidence";
}

/** For each of `words`, whether `others` lacks it at that place. */
function differing(words: string[], others: string[]): boolean[] {
  const changes = diffArrays(others, words, { maxEditLength: MOST_EDITS });
  if (changes)
    return changes.flatMap(({ removed, added, value }) => (removed ? [] : value.map(() => added)));
  // Texts this far apart take too long to align, and have no alignment worth showing.
  const known = new Set(others);
  return words.map((word) => !known.has(word));
}

const wordsOf = (parts: string[]) =>
  parts.filter((_, index) => index % 2 === 1).map((word) => word.toLowerCase());

/** `text` in pieces, with marks on the `evidence` words and on those that `other` lacks. */
export function markUp(text: string, other: string, evidence: ReadonlySet<string>): Piece[] {
  const parts = text.split(WORDS); // Words are at the odd places.
  const differs = differing(wordsOf(parts), wordsOf(other.split(WORDS)));
  function markAt(index: number): Piece["mark"] {
    if (evidence.has(parts[index] ?? "")) return "evidence";
    return differs[(index - 1) / 2] ? "differs" : undefined;
  }

  const pieces: Piece[] = [];
  parts.forEach((part, index) => {
    const bridges = !part.includes("\n") && markAt(index - 1) === markAt(index + 1);
    const mark = index % 2 === 1 ? markAt(index) : bridges ? markAt(index - 1) : undefined;
    const last = pieces.at(-1);
    if (last && last.mark === mark) last.text += part;
    else if (part) pieces.push({ text: part, mark });
  });
  return pieces;
}
