import { Hourglass } from "lucide-react";
import { memo, useRef } from "react";
import type { ChatInfo } from "@/shared/api/types";
import { ChatLog, UserMessage, Working } from "@/shared/chat/ChatLog";
import { MessageBox } from "@/shared/chat/MessageBox";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { AttachButton, ChosenFiles, SentFiles } from "./Files";
import { isUnderWay, type ShownTurn } from "./followReply";
import { Sources } from "./Sources";
import { send, useVisit } from "./visit";

export function Conversation({ info }: { info: ChatInfo }) {
  const { turns, draft, outgoing, error } = useVisit();
  const log = useRef<HTMLDivElement>(null);
  const last = turns.at(-1);

  return (
    <>
      <ChatLog centred ref={log}>
        <div className="mx-auto mb-auto grid w-full max-w-3xl grid-cols-1 gap-4 p-4">
          {info.greeting && <Markdown text={info.greeting} className="text-lg" />}
          {turns.map((turn) => (
            <Turn key={turn.id} turn={turn} />
          ))}
          {outgoing && (
            <>
              <UserMessage text={outgoing} />
              <Working />
            </>
          )}
        </div>
      </ChatLog>
      <p role="status" className="sr-only">
        {last && (isUnderWay(last) ? "A reply is on its way." : last.reply && "The reply is here.")}
      </p>
      <div className="mx-auto grid w-full max-w-3xl shrink-0 grid-cols-1 gap-2 px-3 pb-3">
        {error && <Notice tone="error">{error}</Notice>}
        <ChosenFiles />
        <MessageBox
          value={draft}
          placeholder="Write a message"
          mostCharacters={info.max_message_chars}
          held={outgoing !== undefined}
          onChange={(draft) => useVisit.setState({ draft })}
          onSend={() => {
            log.current?.scrollTo({ top: 0 });
            void send();
          }}
        >
          {info.attachments && <AttachButton limits={info} />}
        </MessageBox>
      </div>
    </>
  );
}

const Turn = memo(function Turn({ turn }: { turn: ShownTurn }) {
  const { text, at, files, reply, citations, status, reconnecting } = turn;
  return (
    <>
      <UserMessage text={text} at={at} />
      <SentFiles names={files} />
      <div role="group" aria-label="Reply" className="grid grid-cols-1 gap-2">
        {reply && <Markdown text={reply} className="text-lg" />}
        <Sources citations={citations} />
        {(reconnecting || (status === "working" && !reply)) && (
          <Working reconnecting={reconnecting} />
        )}
        {status === "waiting" && (
          <p className="flex gap-2 text-muted">
            <Hourglass className="mt-0.5" /> A person has to approve this first. The reply will
            appear here.
          </p>
        )}
        {status === "incomplete" && (
          <Notice>Something went wrong on the way, so this reply may be incomplete.</Notice>
        )}
        {status === "failed" && (
          <Notice tone="error">This message got no reply. Please try again.</Notice>
        )}
      </div>
    </>
  );
});
