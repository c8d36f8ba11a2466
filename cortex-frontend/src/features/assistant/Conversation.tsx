import { useRef } from "react";
import { Link } from "wouter";
import { stopRun } from "@/features/runs/state/queries";
import type { Turn } from "@/shared/api/types";
import { ChatLog, UserMessage, Working } from "@/shared/chat/ChatLog";
import { formatMoment } from "@/shared/format/format";
import { runPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { useDrafts } from "@/shared/ui/drafts";
import { Notice } from "@/shared/ui/Notice";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { Composer } from "./Composer";
import { OpenConflicts } from "./Conflicts";
import { refreshTurns } from "./queries";
import { isAtWork, pendingApprovalsIn } from "./turns";
import { TurnView } from "./TurnView";
import { useConversation } from "./useConversation";
import { Welcome } from "./Welcome";

interface ConversationProps {
  id: string;
  /** False for a new thread, which the server knows nothing of until its first message. */
  stored: boolean;
  onBegun: () => void;
}

export function Conversation({ id, stored, onBegun }: ConversationProps) {
  const { query, turns, send, error, outgoing, replying } = useConversation(id, stored, onBegun);
  const editing = useDrafts((drafts) =>
    turns.flatMap(pendingApprovalsIn).some(({ id }) => drafts[id]),
  );
  const scroller = useRef<HTMLDivElement>(null);
  const composer = useRef<HTMLTextAreaElement>(null);
  const runId = turns.findLast(isAtWork)?.execution_id;

  // Nobody wrote the first message of a thread that a schedule began.
  const scheduled = !query.hasNextPage && turns[0]?.text === null && turns[0];

  function content() {
    if (turns.length === 0 && !outgoing) {
      if (query.error)
        return (
          <Failure title="This thread didn’t load" error={query.error} retry={query.refetch} />
        );
      if (query.isLoading) return <Loading />;
      return (
        <Welcome threadId={id} missing={stored} onSuggested={() => composer.current?.focus()} />
      );
    }
    return (
      <div className="mx-auto mb-auto grid w-full max-w-3xl grid-cols-1 gap-5 p-6 max-sm:p-4">
        {query.hasNextPage && (
          <Button
            busy={query.isFetchingNextPage}
            onClick={() => query.fetchNextPage()}
            className="justify-self-center"
          >
            Show earlier messages
          </Button>
        )}
        {scheduled && (
          <p className="-mb-3 text-sm text-muted">
            From a run on {formatMoment(scheduled.created_at)} ·{" "}
            <Link href={runPath(scheduled.execution_id ?? "")} className="text-link">
              Transcript
            </Link>
          </p>
        )}
        {turns.map((turn, index) => (
          <TurnView key={turn.id} threadId={id} {...amongLater(turn, turns.slice(index + 1))} />
        ))}
        {outgoing && (
          <>
            <UserMessage text={outgoing} />
            <Working />
          </>
        )}
        <OpenConflicts turns={turns} />
      </div>
    );
  }

  return (
    <>
      <ChatLog centred ref={scroller}>
        {content()}
      </ChatLog>
      <p role="status" className="sr-only">
        {replying || runId ? "The assistant is working." : turns[0] && "The assistant has replied."}
      </p>
      <div className="mx-auto grid w-full max-w-3xl shrink-0 grid-cols-1 gap-2 px-6 pb-4 max-sm:px-3 max-sm:pb-3">
        {error && <Notice tone="error">{error.message}</Notice>}
        {query.error && turns[0] && <Notice tone="error">{query.error.message}</Notice>}
        <Composer
          ref={composer}
          threadId={id}
          replying={replying}
          asking={turns.slice(-1).flatMap(pendingApprovalsIn).length > 0}
          editing={editing}
          onSend={() => {
            scroller.current?.scrollTo({ top: 0 });
            void send();
          }}
          onStop={runId ? () => stopRun(runId).then(() => refreshTurns(id)) : undefined}
        />
      </div>
    </>
  );
}

/** Show a repeated approval, and what a run remembered, only in the last turn that has them. */
function amongLater(turn: Turn, later: Turn[]) {
  const askedAgain = new Set(later.flatMap(({ approvals }) => approvals.map(({ id }) => id)));
  return {
    turn,
    approvals: turn.approvals.filter(({ id }) => !askedAgain.has(id)),
    endsRun: !later.some(({ execution_id }) => execution_id === turn.execution_id),
    newest: later.length === 0,
  };
}
