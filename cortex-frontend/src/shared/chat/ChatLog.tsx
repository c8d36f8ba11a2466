import { clsx } from "clsx";
import { LoaderCircle, WifiOff } from "lucide-react";
import type { ComponentProps } from "react";
import { formatMoment } from "@/shared/format/format";

interface ChatLogProps extends Pick<ComponentProps<"div">, "ref" | "children"> {
  /** Its content is centred on a page, and a scrollbar must not shift it. */
  centred?: boolean;
}

/** A reversed column, which stays at its end as text arrives. Its end is at `top: 0`. */
export function ChatLog({ centred, ...props }: ChatLogProps) {
  return (
    <div
      role="log"
      aria-label="Conversation"
      aria-live="off"
      tabIndex={0}
      className={clsx(
        "relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto -outline-offset-2",
        centred && "md:[scrollbar-gutter:stable_both-edges]",
      )}
      {...props}
    />
  );
}

export function UserMessage({ text, at }: { text: string; at?: string }) {
  return (
    <p
      title={at && formatMoment(at)}
      className="max-w-[85%] justify-self-end rounded-2xl bg-wash px-3.5 py-2 text-lg whitespace-pre-wrap"
    >
      <span className="sr-only">You: </span>
      {text}
    </p>
  );
}

export function Working({ reconnecting }: { reconnecting?: boolean }) {
  return (
    <p className="flex h-6 items-center gap-2 text-muted">
      {reconnecting ? (
        <WifiOff className="text-error" />
      ) : (
        <LoaderCircle className="animate-spin text-running" />
      )}
      {reconnecting ? "Reconnecting…" : "Working…"}
    </p>
  );
}
