import { flushCanvas } from "@/features/drawing/saving/autosave";
import { allCanvases, byCanvas, createCanvasOf } from "@/features/drawing/saving/queries";
import { closeCanvas, useCanvas } from "@/features/drawing/store/canvasStore";
import { refreshMemory } from "@/features/memory/pools/queries";
import { forgetRun } from "@/features/runs/live/runStore";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { saveFile } from "@/shared/ui/saveFile";
import { toast } from "@/shared/ui/toasts";
import { readCanvasFile } from "./canvasFile";
import { reopenCanvas } from "./openCanvas";

/** Each canvas has a pool of its name, so the pools change with the list. */
function refresh() {
  void refreshMemory();
  return queryClient.invalidateQueries({ queryKey: allCanvases.queryKey });
}

/** The server works from its own copy, which must have the latest changes. */
async function saveFirst(id: string) {
  if (useCanvas.getState().id === id && !(await flushCanvas()))
    throw new Error("This canvas has changes that aren’t saved. Open it to see why.");
}

export async function renameSavedCanvas(id: string, name: string) {
  await saveFirst(id);
  await api.PATCH("/api/canvases/{canvas_id}", { ...byCanvas(id), body: { name } });
  await refresh();
}

export async function duplicateCanvas(id: string) {
  await saveFirst(id);
  const copy = await unwrap(api.POST("/api/canvases/{canvas_id}/duplicate", byCanvas(id)));
  await refresh();
  return copy;
}

export async function deleteCanvas(id: string) {
  await api.DELETE("/api/canvases/{canvas_id}", byCanvas(id));
  await forget(id);
}

/** Give up a canvas that someone has shared. */
export async function leaveCanvas(id: string) {
  await api.POST("/api/canvases/{canvas_id}/leave", byCanvas(id));
  await forget(id);
}

export async function moveToOrg(id: string, org_id: string, with_memories: boolean) {
  await saveFirst(id);
  const request = { ...byCanvas(id), body: { org_id, with_memories } };
  const { name } = await unwrap(api.POST("/api/canvases/{canvas_id}/move", request));
  toast({ tone: "info", title: `Moved “${name}” to the org` });
  forgetRun();
  reopenCanvas();
  await refresh();
}

async function forget(id: string) {
  if (useCanvas.getState().id === id) closeCanvas();
  await refresh();
}

export async function exportCanvas(id: string) {
  await saveFirst(id);
  const file = await unwrap(api.GET("/api/canvases/{canvas_id}/export", byCanvas(id)));
  const json = new Blob([JSON.stringify(file, null, 2), "\n"], { type: "application/json" });
  saveFile(`${file.name}.json`, json);
}

export const importCanvas = async (file: File) => createCanvasOf(await readCanvasFile(file));
