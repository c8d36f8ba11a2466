import { Bot, CircleHelp } from "lucide-react";
import type { Memory, RecalledItem } from "@/shared/api/types";

export type CaveatFields = Partial<Pick<RecalledItem, "basis"> & Pick<Memory, "needs_review">>;

const CLAIM = {
  word: "Agent’s claim",
  icon: Bot,
  meaning: "An agent said so, and no person or document vouches for it",
};
const UNREVIEWED = {
  word: "Needs review",
  icon: CircleHelp,
  meaning: "An earlier version’s sentence rules wrote it, and it may be false",
};

/** Badges for the reasons to doubt a fact. With `icons`, the words are for screen readers only. */
export function Caveats({ memory, icons }: { memory: CaveatFields; icons?: boolean }) {
  const caveats = [memory.basis === "agent" && CLAIM, memory.needs_review && UNREVIEWED];
  return caveats
    .filter((caveat) => !!caveat)
    .map(({ word, icon: Icon, meaning }) => (
      <span
        key={word}
        title={meaning}
        className="inline-flex shrink-0 items-center gap-1 text-xs font-medium whitespace-nowrap text-muted"
      >
        <Icon className={icons ? "size-3.5" : "size-3"} />{" "}
        <span className={icons ? "sr-only" : undefined}>{word}</span>
      </span>
    ));
}
