import { useState } from "react";
import type { Quote } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { MessageBody } from "./MessageBody";

const SHOWN_AT_FIRST = 3;

/** The messages that state a fact, with the sentences that do so highlighted. */
export function Quotes({ quotes, all }: { quotes: Quote[]; all?: boolean }) {
  const [opened, setOpened] = useState(false);
  const shown = all || opened ? quotes : quotes.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <ul aria-label="Quotes" className="grid grid-cols-1 gap-3">
        {shown.map(({ memory_id, message }, index) => (
          // Two parts of a long message share its id.
          <li key={`${message.id}:${index}`} className="border-l-2 pl-3">
            <MessageBody message={message} quoting={memory_id} omit="subject" />
          </li>
        ))}
      </ul>
      {!all && quotes.length > SHOWN_AT_FIRST && (
        <Button aria-expanded={opened} onClick={() => setOpened(!opened)}>
          {opened ? "Show fewer" : `Show ${quotes.length - SHOWN_AT_FIRST} more`}
        </Button>
      )}
    </>
  );
}
