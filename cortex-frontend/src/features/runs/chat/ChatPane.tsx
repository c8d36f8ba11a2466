import { useInfiniteQuery, useQueries } from "@tanstack/react-query";
import { MessageCircle, SquarePen } from "lucide-react";
import { useRef } from "react";
import { useShallow } from "zustand/shallow";
import { drawnPools, useCanvas } from "@/features/drawing/store/canvasStore";
import { poolFacets } from "@/features/memory/pools/queries";
import { ChatLog, UserMessage, Working } from "@/shared/chat/ChatLog";
import { MessageBox } from "@/shared/chat/MessageBox";
import { IconButton } from "@/shared/ui/Button";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { SidePanel } from "@/shared/ui/SidePanel";
import { SuggestField } from "@/shared/ui/Suggestions";
import { isOwnRunLive, useRun } from "../live/runStore";
import { EarlierTurns } from "../results/EarlierTurns";
import { stopRun } from "../state/queries";
import { turnsOf, withoutRetried } from "../state/turns";
import { changeChat, useChat, useChatShowsRun } from "./chatStore";
import { ChatTurn } from "./ChatTurn";
import { useSending } from "./useSending";

export default function ChatPane() {
  const { canvasId, subject, conversationId } = useChat();
  const query = useInfiniteQuery({
    ...turnsOf({ canvas_id: canvasId, conversation_id: conversationId ?? "" }),
    enabled: conversationId !== undefined,
  });
  const turns = withoutRetried(query.data ?? []);
  const { draft, setDraft, outgoing, send } = useSending(turns);
  const answering = useRun(isOwnRunLive);
  const runId = useRun((run) => run.launch?.id);
  const stoppable = useChatShowsRun() && answering && runId;
  const log = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);

  function content() {
    if (turns.length === 0 && !outgoing) {
      if (query.error)
        return <Failure title="The chat didn’t load" error={query.error} retry={query.refetch} />;
      if (query.isLoading) return <Loading />;
      return (
        <EmptyState title="Talk to this canvas">
          Each message starts a run, and its agents are given the earlier turns.
        </EmptyState>
      );
    }
    return (
      <div className="mb-auto grid grid-cols-1 gap-4 p-4">
        <EarlierTurns of={query} />
        {turns.map((run) => (
          <ChatTurn key={run.id} run={run} isLast={run === turns.at(-1) && !outgoing} />
        ))}
        {outgoing && (
          <>
            <UserMessage text={outgoing} />
            <Working />
          </>
        )}
      </div>
    );
  }

  return (
    <SidePanel
      slot="chat"
      label="Chat"
      heading={
        <>
          <MessageCircle /> Chat
        </>
      }
      actions={
        <IconButton
          label="New conversation"
          disabled={!conversationId || outgoing !== undefined}
          onClick={() => {
            changeChat(canvasId, { begun: undefined });
            box.current?.focus();
          }}
        >
          <SquarePen />
        </IconButton>
      }
      onClose={() => changeChat(canvasId, { open: false })}
    >
      <div className="flex h-full flex-col">
        <div className="border-b px-4 py-3">
          <SubjectField value={subject} onChange={(subject) => changeChat(canvasId, { subject })} />
        </div>
        <ChatLog ref={log}>{content()}</ChatLog>
        <div className="px-3 pb-3">
          <MessageBox
            ref={box}
            value={draft}
            placeholder="Write a message"
            held={answering || outgoing !== undefined}
            hint={answering && !outgoing && !stoppable && "The run on the canvas has to end first."}
            onChange={setDraft}
            onSend={() => {
              log.current?.scrollTo({ top: 0 });
              void send();
            }}
            onStop={stoppable ? () => stopRun(stoppable) : undefined}
          />
        </div>
      </div>
    </SidePanel>
  );
}

function SubjectField(field: { value: string; onChange: (subject: string) => void }) {
  const known = useQueries({
    queries: useCanvas(useShallow(drawnPools)).map((id) => poolFacets(id)),
    combine: (pools) => pools.flatMap(({ data }) => data?.subjects.map(({ value }) => value) ?? []),
  });
  return (
    <SuggestField
      {...field}
      label="Chat as"
      placeholder="A customer’s name or id"
      hint={
        field.value
          ? "Each name has its own memories and conversation."
          : "With no name, what you say can be recalled for everyone."
      }
      suggestions={[...new Set(known)]}
    />
  );
}
