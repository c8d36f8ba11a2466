import { ArrowUp, Square } from "lucide-react";
import { useId, type KeyboardEvent, type Ref } from "react";
import { Button } from "@/shared/ui/Button";
import { useMessageDraft } from "./useConversation";

const MOST_CHARACTERS = 100_000;
/** Safari ends a composition before it reports the Enter that ended it, with this code. */
const COMPOSING = 229;

interface ComposerProps {
  ref: Ref<HTMLTextAreaElement>;
  threadId: string;
  replying: boolean;
  /** The last reply asks about an action. */
  asking: boolean;
  /** The user is editing a pending action, and a typed "yes" would ignore that edit. */
  editing: boolean;
  onSend: () => void;
  /** Given while a run can be stopped. */
  onStop?: () => void;
}

export function Composer(props: ComposerProps) {
  const { ref, threadId, replying, asking, editing, onSend, onStop } = props;
  const hintId = useId();
  const [draft, setDraft] = useMessageDraft(threadId);
  const tooLong = draft.length > MOST_CHARACTERS;
  const ready = !replying && !editing && !tooLong && draft.trim() !== "";
  const stops = onStop && !ready;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSING) return;
    event.preventDefault();
    if (ready) onSend();
  }

  return (
    <div className="grid gap-1.5">
      <div className="flex items-end gap-2 rounded-2xl border border-edge/45 bg-card p-2 pl-4 shadow-card has-[textarea:focus]:border-text">
        <textarea
          ref={ref}
          autoFocus
          rows={1}
          aria-label="Message"
          aria-describedby={hintId}
          placeholder={asking ? "Confirm, cancel, or say what to change" : "Ask, or say what to do"}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={onKeyDown}
          className="field-sizing-content max-h-[35vh] min-w-0 flex-1 resize-none py-1 text-lg outline-none placeholder:text-muted/90"
        />
        {/* One button for both, so that keyboard focus stays put when it changes. */}
        <Button
          variant="primary"
          aria-label={stops ? "Stop" : "Send"}
          title={stops ? "Stop" : "Send"}
          aria-disabled={!stops && !ready}
          onClick={() => (stops ? onStop() : ready && onSend())}
          className="w-8 px-0! aria-disabled:opacity-30"
        >
          {stops ? <Square className="size-3 fill-current" /> : <ArrowUp />}
        </Button>
      </div>
      {tooLong ? (
        <p id={hintId} role="alert" className="text-center text-xs text-error">
          A message may have {MOST_CHARACTERS.toLocaleString()} characters. This one has{" "}
          {draft.length.toLocaleString()}.
        </p>
      ) : editing ? (
        <p id={hintId} role="status" className="text-center text-xs font-medium">
          You are editing an action. Review or discard that edit before you send a message.
        </p>
      ) : (
        <p id={hintId} className="text-center text-xs text-muted max-sm:sr-only">
          Enter sends, Shift+Enter adds a line. Nothing is sent or booked until you confirm it.
        </p>
      )}
    </div>
  );
}
