import { RotateCcw, X } from "lucide-react";
import { useEffect } from "react";
import { Button, IconButton } from "@/shared/ui/Button";
import { EmptyState, Loading } from "@/shared/ui/Placeholders";
import { Conversation } from "./Conversation";
import { closeWidget, inWidget } from "./site";
import { startOver, tryAgain, useVisit } from "./visit";

export function ChatPage() {
  const title = useVisit(({ info }) => info?.title ?? "Chat");
  const begun = useVisit(({ state, turns }) => state === "open" && turns.length > 0);
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <div className="flex h-dvh flex-col bg-card">
      <header className="shrink-0 border-b">
        <div className="mx-auto flex h-13 max-w-3xl items-center gap-1 pr-2 pl-4">
          <h1 className="flex-1 truncate text-lg font-semibold">{title}</h1>
          {begun && (
            <Button
              variant="quiet"
              onClick={() => {
                startOver();
                document.querySelector("textarea")?.focus();
              }}
            >
              <RotateCcw className="size-3.5" /> Start over
            </Button>
          )}
          {inWidget && (
            <IconButton label="Close chat" onClick={closeWidget}>
              <X />
            </IconButton>
          )}
        </div>
      </header>
      <main className="flex min-h-0 flex-1 flex-col">
        <Content />
      </main>
    </div>
  );
}

function Content() {
  const state = useVisit((visit) => visit.state);
  const info = useVisit((visit) => visit.info);
  const error = useVisit((visit) => visit.error);
  switch (state) {
    case "loading":
      return <Loading />;
    case "open":
      return info && <Conversation info={info} />;
    case "closed":
      return (
        <EmptyState title="This chat is closed">
          It has been switched off, or its address has changed.
        </EmptyState>
      );
    case "signedOut":
      return (
        <EmptyState title="Sign in to chat">
          Sign in to the site that offers this chat, and open it there. If you are signed in
          already, reload the page.
        </EmptyState>
      );
    case "unreachable":
      return (
        <EmptyState title="The chat didn’t load" action={<Button onClick={tryAgain}>Retry</Button>}>
          <span role="alert">{error}</span>
        </EmptyState>
      );
  }
}
