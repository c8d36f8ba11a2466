import { useInfiniteQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { Message, MessageQuery, Pool } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { EraseMessage } from "./EraseMessage";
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
      <Loaded what="The messages" query={pages}>
        {(data) => list(data.pages.flatMap((page) => page.items))}
      </Loaded>
      <ShowMore of={pages} />
      {erasing && <EraseMessage message={erasing} onClose={() => setErasing(undefined)} />}
    </>
  );
}
