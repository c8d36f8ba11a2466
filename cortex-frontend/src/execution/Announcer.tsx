import type { ExecutionEvent } from "@/api/types";
import { nodeName, useCanvas } from "@/canvas/canvasStore";
import { useShallow } from "zustand/shallow";
import { useRun } from "./runStore";

const PHRASES: Partial<Record<ExecutionEvent["type"], string>> = {
  AGENT_COMPLETE: "finished",
  AGENT_ERROR: "failed",
  CONFLICT_DETECTED: "wrote a fact that conflicts with another",
};

/** Tells screen readers of completions and conflicts, and never of tokens. */
export function Announcer() {
  const events = useRun(useShallow((run) => run.events.filter(({ type }) => PHRASES[type])));
  return (
    <div aria-live="polite" className="sr-only">
      {events.map((event) => (
        <p key={event.seq}>
          {"node_id" in event && nodeName(useCanvas.getState(), event.node_id)}{" "}
          {PHRASES[event.type]}.
        </p>
      ))}
    </div>
  );
}
