import { MessageCircle } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";
import { changeChat, useChat } from "./chatStore";

const ChatPane = lazy(() => import("./ChatPane"));

export function ChatButton() {
  const { canvasId, open } = useChat();
  const toggle = () => changeChat(canvasId, { open: !open });
  useCommand("chat", toggle);

  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!open) return;
    const opener = button.current;
    // The pane takes the focus with it when it closes.
    return () => void (document.activeElement === document.body && opener?.focus());
  }, [open]);

  return (
    <Button
      ref={button}
      title="Chat with this canvas"
      aria-expanded={open}
      onClick={toggle}
      className="max-sm:px-2"
    >
      <MessageCircle /> <span className="max-sm:sr-only">Chat</span>
    </Button>
  );
}

export function ChatHost() {
  return <Suspense>{useChat().open && <ChatPane />}</Suspense>;
}
