import type { Ref } from "react";
import { ZoneNote } from "@/features/tasks/ZoneNote";
import { MessageBox } from "@/shared/chat/MessageBox";
import { useMessageDraft } from "./useConversation";

interface ComposerProps {
  ref: Ref<HTMLTextAreaElement>;
  threadId: string;
  replying: boolean;
  /** The last reply asks about an action. */
  asking: boolean;
  /** The user is editing a pending action, and a typed "yes" would ignore that edit. */
  editing: boolean;
  onSend: () => void;
  onStop?: () => void;
}

export function Composer({ threadId, replying, asking, editing, ...box }: ComposerProps) {
  const [draft, setDraft] = useMessageDraft(threadId);
  return (
    <MessageBox
      {...box}
      value={draft}
      onChange={setDraft}
      placeholder={asking ? "Confirm, cancel, or say what to change" : "Ask, or say what to do"}
      held={replying || editing}
      hint={
        editing ? (
          <p role="status" className="font-medium">
            You are editing an action. Review or discard that edit before you send a message.
          </p>
        ) : (
          <p className="text-muted">
            <span className="max-sm:sr-only">
              Enter sends, Shift+Enter adds a line. Nothing is sent or booked until you confirm it.
            </span>{" "}
            <ZoneNote />
          </p>
        )
      }
    />
  );
}
