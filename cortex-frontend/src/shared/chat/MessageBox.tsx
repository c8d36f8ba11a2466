import { ArrowUp, Square } from "lucide-react";
import { useId, type KeyboardEvent, type ReactNode, type Ref } from "react";
import { Button } from "@/shared/ui/Button";

/** Safari ends a composition before it reports the Enter that ended it, with this code. */
const COMPOSING = 229;

interface MessageBoxProps {
  ref?: Ref<HTMLTextAreaElement>;
  value: string;
  placeholder: string;
  mostCharacters?: number;
  /** A message can be typed, but not sent yet. */
  held: boolean;
  hint?: ReactNode;
  /** Buttons before Send. */
  children?: ReactNode;
  onChange: (value: string) => void;
  onSend: () => void;
  /** Given while a run can be stopped. */
  onStop?: () => void;
}

export function MessageBox(props: MessageBoxProps) {
  const { ref, value, placeholder, mostCharacters = 100_000, held, hint, children } = props;
  const { onChange, onSend, onStop } = props;
  const hintId = useId();
  const tooLong = value.length > mostCharacters;
  const ready = !held && !tooLong && value.trim() !== "";
  const stops = onStop && !ready;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSING) return;
    event.preventDefault();
    event.stopPropagation(); // On the canvas, Mod+Enter would also start a run.
    if (ready) onSend();
  }

  return (
    <div className="grid grid-cols-1 gap-1.5">
      <div className="flex items-end gap-2 rounded-2xl border border-edge/45 bg-card p-2 pl-4 shadow-card has-[textarea:focus]:border-text">
        <textarea
          ref={ref}
          autoFocus
          rows={1}
          dir="auto"
          aria-label="Message"
          aria-describedby={hintId}
          placeholder={placeholder}
          value={value}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={onKeyDown}
          className="field-sizing-content max-h-[35vh] min-w-0 flex-1 resize-none py-1 text-lg outline-none placeholder:text-muted/90"
        />
        {children}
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
      <div id={hintId} className="text-center text-xs empty:hidden">
        {tooLong ? (
          <p role="alert" className="text-error">
            A message may have {mostCharacters.toLocaleString()} characters. This one has{" "}
            {value.length.toLocaleString()}.
          </p>
        ) : (
          hint
        )}
      </div>
    </div>
  );
}
