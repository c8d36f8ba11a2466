import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { memo } from "react";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { queryClient } from "@/shared/api/queryClient";
import { runKey } from "@/shared/api/runs";
import type { Execution } from "@/shared/api/types";
import { UserMessage, Working } from "@/shared/chat/ChatLog";
import { Button } from "@/shared/ui/Button";
import { FailedSteps, unhandled } from "@/shared/ui/FailedSteps";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { retryRun } from "../live/canvasRuns";
import { AgentWait } from "../results/AgentWait";
import { RunCitations } from "../results/RunCitations";
import { outputSoFar } from "../state/applyEvent";
import { setupOf } from "../state/queries";
import { refreshTurns } from "../state/turns";
import { useFollowedRun } from "../state/useFollowedRun";
import { replySoFar } from "./replySoFar";
import { TurnMemory } from "./TurnMemory";

/** How much of its input a listed run has. */
const PREVIEW_CHARS = 500;

export const ChatTurn = memo(function ChatTurn(props: { run: Execution; isLast: boolean }) {
  const { run, isLast } = props;
  const ended = run.summary !== null;
  const { data: setup } = useQuery({
    ...setupOf(run.id),
    enabled: !ended || run.input_preview.length >= PREVIEW_CHARS,
  });
  const live = useFollowedRun(ended ? undefined : run.id, () => {
    void refreshTurns();
    void queryClient.invalidateQueries({ queryKey: runKey(run.id) });
  });

  const nodes = [...live.nodes.values()];
  const reply = ended ? run.output : replySoFar(live, setup?.graph ?? {});
  const answered = ended || outputSoFar(live) !== "";
  const mayCite = run.summary?.memories_read !== 0 || run.retry_of !== null;
  const approvals = ended ? [] : live.approvals;
  const waiting = nodes.find((node) => node.wait);
  const notices = new Set(
    nodes.flatMap((node) =>
      node.notices.flatMap(({ code, message }) => (code === "retry" ? [] : message)),
    ),
  );

  return (
    <>
      <UserMessage text={setup?.input ?? run.input_preview} at={run.created_at} />
      <div role="group" aria-label="Reply" className="grid grid-cols-1 gap-2">
        {reply && <Markdown text={reply} className="text-lg" />}
        {reply && answered && mayCite && <RunCitations runId={run.id} ended={ended} />}
        {approvals.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} readOnly={false} />
        ))}
        {!answered &&
          approvals.length === 0 &&
          (waiting ? <AgentWait run={waiting} /> : <Working reconnecting={live.reconnecting} />)}
        {[...notices].map((message) => (
          <Notice key={message}>{message}</Notice>
        ))}
        {ended && <Mishaps run={run} />}
        {isLast && ended && (run.error || unhandled(run.failures).length > 0) && (
          <Retry run={run} />
        )}
        {answered && <TurnMemory run={run} />}
      </div>
    </>
  );
});

function Mishaps({ run: { error, status, failures, rejection, output } }: { run: Execution }) {
  if (error) return <Notice tone={status === "failed" ? "error" : "info"}>{error}</Notice>;
  if (failures.length > 0) return <FailedSteps failures={failures} />;
  if (rejection) return <Notice>{rejection}</Notice>;
  return !output && <p className="text-muted">No text reached an output node.</p>;
}

function Retry({ run }: { run: Execution }) {
  const launch = {
    id: run.id,
    sharedMemory: run.shared_memory,
    conversationId: run.conversation_id,
  };
  return (
    <Button className="justify-self-start" onClick={() => retryRun(launch).then(refreshTurns)}>
      <RotateCw className="size-3.5" /> Retry
    </Button>
  );
}
