/** A run's events on a replay's clock, which skips through waits and lingers on quick steps. */
import { applyEvents, NO_RUN, type Run } from "@/features/runs/state/applyEvent";
import type { ExecutionEvent } from "@/shared/api/types";

const LONGEST_GAP_MS = 1_500;
const LINGER_MS = 250;
const ALL_LINGERING_MS = 30_000;

interface Recording {
  cues: { ms: number; event: ExecutionEvent }[];
  length: number;
}

const isToken = ({ type }: ExecutionEvent) => type === "AGENT_THINKING";

export function record(events: ExecutionEvent[]): Recording {
  const linger = Math.min(LINGER_MS, ALL_LINGERING_MS / events.filter((e) => !isToken(e)).length);
  let length = 0;
  const cues = events.map((event, index) => {
    const before = events[index - 1];
    if (before) {
      const gap = Date.parse(event.at) - Date.parse(before.at);
      length += Math.ceil(Math.max(isToken(before) ? 0 : linger, Math.min(gap, LONGEST_GAP_MS)));
    }
    return { ms: length, event };
  });
  return { cues, length };
}

interface Frame {
  /** How many events have been applied. */
  shown: number;
  run: Run;
}

const FIRST_FRAME: Frame = { shown: 0, run: NO_RUN };

/** The run at a time. Forwards it goes on from `last`; backwards it starts again. */
export function frameAt({ cues }: Recording, ms: number, last = FIRST_FRAME): Frame {
  const from = (cues[last.shown - 1]?.ms ?? 0) > ms ? FIRST_FRAME : last;
  let { shown } = from;
  while ((cues[shown]?.ms ?? Infinity) <= ms) shown++;
  if (shown === from.shown) return from;
  const events = cues.slice(from.shown, shown).map(({ event }) => event);
  return { shown, run: applyEvents(from.run, events) };
}
