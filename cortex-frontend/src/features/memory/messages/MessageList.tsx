import { useInfiniteQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api } from "@/shared/api/client";
import type { Message, MessageQuery, Pool } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { LoadedItems } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { afterErasing } from "../facts/actions";
import { EraseDialog } from "../facts/EraseDialog";
import { MessageBody } from "./MessageBody";
import { poolMessages } from "./queries";

interface MessageListProps {
  pool: Pool;
  query: MessageQuery;
  empty: ReactNode;
}

/** What a pool holds word for word, newest first. */
export function MessageList({ pool, query, empty }: MessageListProps) {
  const pages = useInfiniteQuery(poolMessages(query));
  const [erasing, setErasing] = useState<Message>();

  const list = (messages: Message[]) =>
    messages.length === 0 ? (
      empty
    ) : (
      <ul aria-label="Messages" className="divide-y rounded-xl border bg-card shadow-card">
        {messages.map((message) => (
          <li key={message.id} className="flex items-start gap-2 py-3 pr-2 pl-4">
            <MessageBody linked message={message} omit={query.subject ? "subject" : undefined} />
            <UnlessViewer of={pool}>
              <IconButton
                label="Erase message"
                className="-mt-1.5 hover:text-error"
                onClick={() => setErasing(message)}
              >
                <Trash2 className="size-3.5" />
              </IconButton>
            </UnlessViewer>
          </li>
        ))}
      </ul>
    );

  return (
    <>
      <LoadedItems what="The messages" query={pages}>
        {list}
      </LoadedItems>
      <ShowMore of={pages} />
      {erasing && <EraseMessage message={erasing} onClose={() => setErasing(undefined)} />}
    </>
  );
}

function EraseMessage({ message, onClose }: { message: Message; onClose: () => void }) {
  async function erase() {
    const params = { path: { message_id: message.id } };
    await api.DELETE("/api/memory/messages/{message_id}", { params });
    await afterErasing("Erased the message");
  }

  return (
    <EraseDialog
      title="Erase this message?"
      description="Its words go for good, and so do the facts that rest on it alone. A fact that has another source stays."
      action="Erase for good"
      submit={erase}
      onClose={onClose}
    >
      <blockquote dir="auto" className="line-clamp-4 border-l-2 pl-3 font-medium">
        {message.text}
      </blockquote>
    </EraseDialog>
  );
}
