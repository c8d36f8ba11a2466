import { clsx } from "clsx";
import { hasFailed, retryNotice, type NodeRun } from "@/features/runs/state/applyEvent";
import { cardText } from "./cardText";

/** On a card: what a node passed on, or why it did not. */
export function StepOutcome({ run }: { run: NodeRun }) {
  const text = run.reason ?? retryNotice(run) ?? cardText(run.text);
  const quiet = run.status !== "done" || !text;
  return (
    <p className={clsx("line-clamp-3", hasFailed(run) ? "text-error" : quiet && "text-muted")}>
      {text || "No text."}
    </p>
  );
}
