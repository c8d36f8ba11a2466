import { byCanvas } from "@/features/drawing/saving/queries";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { api, unwrap } from "@/shared/api/client";
import type { ChatConfig } from "@/shared/api/types";
import { refreshTriggers } from "@/features/triggers/queries";

const CHAT = "/api/canvases/{canvas_id}/chat";

export async function saveChat(canvasId: string, body: ChatConfig) {
  if (body.enabled) await saveFirst();
  await api.PUT(CHAT, { ...byCanvas(canvasId), body }).finally(refreshTriggers);
}

export const deleteChat = (canvasId: string) =>
  api.DELETE(CHAT, byCanvas(canvasId)).finally(refreshTriggers);

export const makeSecret = (canvasId: string) =>
  unwrap(api.POST(`${CHAT}/secret`, byCanvas(canvasId))).finally(refreshTriggers);
