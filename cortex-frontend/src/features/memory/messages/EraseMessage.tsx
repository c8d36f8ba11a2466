import { api } from "@/shared/api/client";
import type { Message } from "@/shared/api/types";
import { afterErasing } from "../facts/actions";
import { EraseDialog } from "../facts/EraseDialog";

export function EraseMessage({ message, onClose }: { message: Message; onClose: () => void }) {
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
