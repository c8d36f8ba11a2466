import { useState } from "react";
import { withProvider } from "@/features/provider/withProvider";
import type { Execution } from "@/shared/api/types";
import { newConversationId } from "@/shared/chat/newConversationId";
import { useDraft, useDrafts } from "@/shared/ui/drafts";
import { startRun } from "../live/canvasRuns";
import { refreshTurns } from "../state/turns";
import { changeChat, useChat } from "./chatStore";

/** The message being written, and the one on its way until `turns` lists it. */
export function useSending(turns: Execution[]) {
  const { canvasId, subject, conversationId } = useChat();
  const draftKey = `chat:${canvasId}`;
  const [draft = "", setDraft] = useDraft<string>(draftKey);
  const [sent, setSent] = useState<{ text: string; after?: string }>();
  const typed = () => String(useDrafts.getState()[draftKey] ?? "").trim();

  async function start() {
    // Read now, so that Enter pressed twice sends once.
    const text = typed();
    if (!text) return;
    setDraft(undefined);
    setSent({ text, after: turns.at(-1)?.id });
    const begun = { id: conversationId ?? newConversationId(), subject: subject.trim() };
    const turn = { input: text, subject: begun.subject || null, conversation_id: begun.id };
    changeChat(canvasId, { subject, begun });
    if (await startRun(turn)) await refreshTurns();
    else setDraft(`${text}\n${typed()}`.trim());
    setSent(undefined);
  }

  const outgoing = sent?.after === turns.at(-1)?.id ? sent?.text : undefined;
  return { draft, setDraft, outgoing, send: () => withProvider(start) };
}
