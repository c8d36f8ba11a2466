/** What can be done to the open canvas's triggers. */
import { byCanvas } from "@/features/drawing/saving/queries";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { managesCanvas } from "@/features/workspaces/roles";
import { api, unwrap } from "@/shared/api/client";
import type { Trigger, TriggerSetup } from "@/shared/api/types";
import { refreshTriggers } from "./queries";

const ONE = "/api/canvases/{canvas_id}/triggers/{trigger_id}";

const canvas = () => byCanvas(useCanvas.getState().id);
const one = ({ id }: Trigger) => ({
  params: { path: { ...canvas().params.path, trigger_id: id } },
});
const sent = <Body>(call: Promise<{ data?: Body }>) => unwrap(call).finally(refreshTriggers);

export const useManagesTriggers = () =>
  useCanvas(({ orgId, role }) => managesCanvas({ org_id: orgId, role }));

export async function publish() {
  await saveFirst();
  const body = { revision: useCanvas.getState().revision };
  await sent(api.POST("/api/canvases/{canvas_id}/publish", { ...canvas(), body }));
}

export const rollBack = (revision: number) =>
  sent(api.POST("/api/canvases/{canvas_id}/rollback", { ...canvas(), body: { revision } }));

export async function addTrigger(body: TriggerSetup) {
  await saveFirst(); // The first trigger publishes the canvas.
  return sent(api.POST("/api/canvases/{canvas_id}/triggers", { ...canvas(), body }));
}

export const changeTrigger = (
  trigger: Trigger,
  body: { config?: TriggerSetup; enabled?: boolean },
) => sent(api.PATCH(ONE, { ...one(trigger), body }));

export const deleteTrigger = (trigger: Trigger) => sent(api.DELETE(ONE, one(trigger)));

export const fireTrigger = (trigger: Trigger) => sent(api.POST(`${ONE}/fire`, one(trigger)));

export const replaceSecret = (trigger: Trigger) => sent(api.POST(`${ONE}/secret`, one(trigger)));
