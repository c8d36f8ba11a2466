import { diffWordsWithSpace, type Change as Piece } from "diff";
import type { Passage } from "@/shared/api/types";
import { bodyOf } from "@/shared/format/passages";

const LEAST_SHARED = 0.5;
const MOST_CANDIDATES = 5;
const MOST_EDITS = 200;

/** A passage that was removed, added or, with both, reworded. */
export interface Change {
  before?: Passage;
  after?: Passage;
  pieces: Pick<Piece, "value" | "added" | "removed">[];
}

function rewording(before: Passage, after: Passage): Change | undefined {
  const [old, now] = [bodyOf(before), bodyOf(after)];
  const pieces = diffWordsWithSpace(old, now, { maxEditLength: MOST_EDITS }) ?? [];
  const shared = pieces.reduce(
    (sum, it) => sum + (it.added || it.removed ? 0 : it.value.length),
    0,
  );
  if (shared >= LEAST_SHARED * Math.max(old.length, now.length)) return { before, after, pieces };
}

const whole = (passage: Passage, added: boolean) => [
  { value: bodyOf(passage), added, removed: !added },
];

/** Pairs each removed passage with its new wording, if it has one under the same heading. */
export function changesOf(removed: Passage[], added: Passage[]): Change[] {
  const unpaired = new Set(added);
  const changes = removed.map((before): Change => {
    const near = [...unpaired].filter(({ heading }) => heading === before.heading);
    for (const after of near.slice(0, MOST_CANDIDATES)) {
      const change = rewording(before, after);
      if (change && unpaired.delete(after)) return change;
    }
    return { before, pieces: whole(before, false) };
  });
  return [...changes, ...[...unpaired].map((after) => ({ after, pieces: whole(after, true) }))];
}
