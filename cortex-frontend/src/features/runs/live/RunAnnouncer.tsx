import { useShallow } from "zustand/shallow";
import type { ExecutionEvent } from "@/shared/api/types";
import { useRun } from "./runStore";
import { stepName } from "./stepNames";

const PHRASES: Partial<Record<ExecutionEvent["type"], string>> = {
  AGENT_COMPLETE: "finished",
  NODE_COMPLETE: "finished",
  AGENT_ERROR: "failed",
  APPROVAL_REQUESTED: "waits for your decision",
  PIPELINE_COMPLETE: "finished",
  CONFLICT_DETECTED: "wrote a fact that conflicts with another",
};

// Steps inside a loop are too many to announce, unless they need a decision.
const isWorthSaying = (event: ExecutionEvent) =>
  event.type in PHRASES &&
  (event.type === "APPROVAL_REQUESTED" || ("path" in event && event.path === event.node_id));

/** Tells screen readers of completions and conflicts, and never of tokens. */
export function RunAnnouncer() {
  const events = useRun(
    useShallow((run) => [run.events, run.late].flatMap((some) => some.filter(isWorthSaying))),
  );
  return (
    <div aria-live="polite" className="sr-only">
      {events.map((event) => (
        <p key={event.seq}>
          {"path" in event && stepName(event.path)} {PHRASES[event.type]}.
        </p>
      ))}
    </div>
  );
}
