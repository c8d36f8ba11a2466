import { useState } from "react";
import type { Memory } from "@/shared/api/types";

/** As many as the server changes at once. */
export const MOST_SELECTED = 1_000;

export type Selection = ReturnType<typeof useSelection>;

/** The memories ticked in the list or graph. Kept across pages, and cleared when `view` changes. */
export function useSelection(view: string) {
  const blank = { view, ticked: new Map<string, Memory>() };
  const [state, setState] = useState(blank);
  // A bulk action must never reach memories that a filter has since hidden.
  if (state.view !== view) setState(blank);

  return {
    memories: [...state.ticked.values()],
    has: (memory: Memory) => state.ticked.has(memory.id),
    clear: () => setState((now) => ({ ...now, ticked: new Map() })),
    set(memories: Memory[], on: boolean) {
      setState((now) => {
        if (now.view !== view) return now;
        const ticked = new Map(now.ticked);
        for (const memory of memories) {
          if (!on) ticked.delete(memory.id);
          else if (ticked.size < MOST_SELECTED) ticked.set(memory.id, memory);
        }
        return { view, ticked };
      });
    },
  };
}
