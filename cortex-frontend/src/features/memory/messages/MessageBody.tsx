import { Bot, EyeOff, Hourglass, Lock, Undo2 } from "lucide-react";
import type { ComponentProps } from "react";
import type { Message } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Tag } from "@/shared/ui/Tag";
import { SourceLink, SubjectLink } from "../facts/MemoryLink";
import { isPrivate, poolOf } from "../pools/scopes";
import { Byline } from "./Byline";
import { Sentences } from "./Sentences";

interface MessageBodyProps extends Omit<ComponentProps<typeof Sentences>, "sentences"> {
  message: Message;
  /** A detail to leave out, because the page around it shows it already. */
  omit?: "subject" | "run";
}

export function MessageBody({ message, omit, ...marking }: MessageBodyProps) {
  const { subject, source, scope } = message;
  const kept = { scope, source, subject, pool_id: poolOf(scope) };
  return (
    <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
      <Byline message={message}>
        {subject && omit !== "subject" && (
          <>
            {" · about "}
            <SubjectLink of={kept} />
          </>
        )}
        {source.execution_id && omit !== "run" && (
          <>
            {" · "}
            <SourceLink source={{ ...source, name: "its run" }} />
          </>
        )}
      </Byline>
      <Sentences sentences={message.sentences} {...marking} />
      <div className="flex flex-wrap gap-1 empty:hidden">
        {isPrivate(kept) && <Tag icon={Lock}>Private</Tag>}
        {message.by_agent && (
          <Tag icon={Bot} title="Recalled only in its own run and conversation">
            Agent’s words
          </Tag>
        )}
        {message.masked > 0 && <Tag icon={EyeOff}>{count(message.masked, "secret")} masked</Tag>}
        {message.withdrawn && (
          <Tag icon={Undo2} title="Its run was undone or its answer rejected, so it isn’t recalled">
            Withdrawn
          </Tag>
        )}
        {message.learning && (
          <Tag icon={Hourglass} title="Its facts are still to come">
            Learning
          </Tag>
        )}
      </div>
    </div>
  );
}
