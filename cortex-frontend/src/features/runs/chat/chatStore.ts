/** The chat pane of each canvas, kept in localStorage so that it survives a reload. */
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { firstOfKind, useCanvas } from "@/features/drawing/store/canvasStore";
import { isViewer } from "@/features/workspaces/roles";
import { useRun } from "../live/runStore";

interface Chat {
  open?: boolean;
  /** As typed. Until then, the trigger's. */
  subject?: string;
  /** The conversation that was last written in. */
  begun?: { id: string; subject: string };
}

const useChats = create<Record<string, Chat | undefined>>()(
  persist(() => ({}), { name: "cortex.chats" }),
);

export const changeChat = (canvasId: string, change: Chat) =>
  useChats.setState((chats) => ({ [canvasId]: { ...chats[canvasId], ...change } }));

/** The open canvas's. A conversation has one subject, so with another there is none yet. */
export function useChat() {
  const canvasId = useCanvas((canvas) => canvas.id);
  const viewOnly = useCanvas(isViewer);
  const usual = useCanvas((canvas) => firstOfKind(canvas, "trigger")?.config?.subject ?? "");
  const { open = false, subject = usual, begun } = useChats((chats) => chats[canvasId]) ?? {};
  const conversationId = begun?.subject === subject.trim() ? begun.id : undefined;
  return { canvasId, open: open && !viewOnly, subject, conversationId };
}

/** Whether the pane already shows the run that is on the canvas. */
export function useChatShowsRun() {
  const { open, conversationId } = useChat();
  return useRun(
    ({ launch }) => open && !!conversationId && launch?.conversationId === conversationId,
  );
}
