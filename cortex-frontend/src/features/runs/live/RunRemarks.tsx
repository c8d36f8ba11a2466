import { describeApproval } from "@/features/approvals/approvalText";
import { Notice } from "@/shared/ui/Notice";
import type { NodeRun, Run } from "../state/applyEvent";
import { useRun } from "./runStore";
import { stepName } from "./stepNames";

const MOST_REMARKS = 5;
const MOST_NAMES = 4;

interface Remark {
  message: string;
  paths: string[];
}

/** Groups steps by message, since several often fail in the same way. */
function gather(nodes: Run["nodes"], about: (node: NodeRun) => (string | false | undefined)[]) {
  const remarks = new Map<string, Remark>();
  for (const [path, node] of nodes) {
    for (const message of new Set(about(node))) {
      if (!message) continue;
      const remark = remarks.get(message) ?? { message, paths: [] };
      remark.paths.push(path);
      remarks.set(message, remark);
    }
  }
  return [...remarks.values()];
}

const failuresIn = (nodes: Run["nodes"]) =>
  gather(nodes, ({ status, reason }) => [status === "failed" && reason]);

const remarksIn = (nodes: Run["nodes"]) =>
  gather(nodes, ({ status, reason, approval, nesting, completion, notices }) => [
    status === "fellBack" && `It failed, and the run fell back. ${reason}`,
    status === "rejected" && approval && `${describeApproval(approval)}.`,
    nesting?.end?.reason === "cap" && nesting.end.message,
    completion?.reused && "Reused from the earlier run.",
    completion?.truncated && "The answer stopped at the output limit.",
    ...notices.map(({ code, message }) => code !== "retry" && message),
    status === "done" &&
      notices.some(({ code }) => code === "retry") &&
      "It worked on a later attempt.",
  ]);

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
