import { Notice } from "@/shared/ui/Notice";
import type { Run } from "../state/applyEvent";
import { failuresIn, remarksIn, type Remark } from "./remarks";
import { useRun } from "./runStore";
import { stepName } from "./stepNames";

const MOST_REMARKS = 5;
const MOST_NAMES = 4;

export function RunFailures({ ending }: { ending: NonNullable<Run["ending"]> }) {
  const failures = failuresIn(useRun((run) => run.nodes));
  const error = ending.type === "EXECUTION_ERROR" ? ending : undefined;
  if (!error && failures.length === 0) return null;

  return (
    <Notice tone={error?.code === "cancelled" ? "info" : "error"}>
      <p>{error?.message}</p>
      <Lines remarks={failures.filter(({ message }) => !error?.message.includes(message))} />
    </Notice>
  );
}

export function RunRemarks() {
  const remarks = remarksIn(useRun((run) => run.nodes));
  if (remarks.length === 0) return null;
  return (
    <Notice>
      <Lines remarks={remarks} />
    </Notice>
  );
}

function namesOf(paths: string[]): string {
  const names = paths.slice(0, MOST_NAMES).map(stepName).join(", ");
  return paths.length > MOST_NAMES ? `${names} and ${paths.length - MOST_NAMES} more` : names;
}

function Lines({ remarks }: { remarks: Remark[] }) {
  return (
    <>
      {remarks.slice(0, MOST_REMARKS).map(({ message, paths }) => (
        <p key={message}>
          <b className="font-semibold">{namesOf(paths)}:</b> {message}
        </p>
      ))}
      {remarks.length > MOST_REMARKS && (
        <p className="text-muted">And {remarks.length - MOST_REMARKS} more, on their nodes.</p>
      )}
    </>
  );
}
