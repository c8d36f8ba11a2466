import { Database } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { MemoryLink } from "@/features/memory/facts/MemoryLink";
import { AgentWait } from "@/features/runs/results/AgentWait";
import type { Turn } from "@/shared/api/types";
import { UserMessage, Working } from "@/shared/chat/ChatLog";
import { GOOGLE_PATH } from "@/shared/navigation/paths";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { Replaced } from "./Conflicts";
import { Plan } from "./Plan";
import { refreshTurns } from "./queries";
import { useThreadRuns, watchRun, type ThreadRun } from "./threadRuns";
import { isAtWork, isUnsettled, withoutReferences } from "./turns";
import { UndoTurn } from "./UndoTurn";

const ASKS_FOR_GOOGLE = /connect Google in Settings/i;

interface TurnViewProps {
  threadId: string;
  turn: Turn;
  approvals: Turn["approvals"];
  /** This is the last turn of its run. */
  endsRun: boolean;
  newest: boolean;
}

export function TurnView({ threadId, turn, approvals, endsRun, newest }: TurnViewProps) {
  const runId = turn.execution_id;
  const run = useThreadRuns((runs) => runs[runId ?? ""]);
  // Follow the newest run even after it ends, to show what it remembered.
  const followed = isUnsettled(turn) || newest;
  useEffect(() => {
    if (runId && followed) watchRun(runId);
  }, [runId, followed]);

  const answer = turn.steps.find((step) => step.is_answer);
  const streamed = turn.reply === null && answer ? run?.nodes.get(answer.id)?.text : undefined;
  const text = turn.lead ? withoutReferences(turn.lead) : streamed;
  const nodes = [...(run?.nodes.values() ?? [])];
  const waiting = nodes.find((node) => node.wait);

  return (
    <>
      {turn.text !== null && <UserMessage text={turn.text} at={turn.created_at} />}
      <div role="group" aria-label="Assistant" className="grid grid-cols-1 gap-2.5 empty:hidden">
        {turn.steps.length > 0 && <Plan threadId={threadId} turn={turn} run={run} />}
        {text && <Markdown text={text} className="text-lg" />}
        {ASKS_FOR_GOOGLE.test(turn.lead ?? "") && (
          <Link href={GOOGLE_PATH} className="text-link justify-self-start text-muted">
            Open Google settings
          </Link>
        )}
        {approvals.map((approval) => (
          <ApprovalCard
            key={approval.id}
            approval={approval}
            readOnly={false}
            onSettled={() => void refreshTurns(threadId)}
          />
        ))}
        {isAtWork(turn) &&
          endsRun &&
          (waiting ? (
            <div className="max-w-96">
              <AgentWait run={waiting} />
            </div>
          ) : (
            <Working reconnecting={run?.reconnecting} />
          ))}
        {endsRun && run && turn.undo !== "done" && <Remembered run={run} />}
        <Replaced conflicts={turn.conflicts} />
        {turn.undo && <UndoTurn threadId={threadId} turn={turn} />}
      </div>
    </>
  );
}

function Remembered({ run }: { run: ThreadRun }) {
  const nodes = [...run.nodes.values()];
  const written = nodes.flatMap((node) => node.written);
  const failure = nodes.find((node) => node.writeFailure)?.writeFailure;
  return (
    <>
      {written.length > 0 && (
        <ul aria-label="Remembered" className="grid grid-cols-1 gap-0.5 text-sm text-memory">
          {written.map((memory, index) => (
            <li key={index} className="flex gap-1.5">
              <Database className="mt-0.5 size-3.5" />
              <span className="line-clamp-2">
                <span className="font-medium">Remembered:</span>{" "}
                <MemoryLink memory={memory} className="hover:underline" />
              </span>
            </li>
          ))}
        </ul>
      )}
      {failure && <Notice tone="error">{failure}</Notice>}
    </>
  );
}
