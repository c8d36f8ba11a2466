import { api, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";
import { flushCanvas } from "@/canvas/autosave";
import { useCanvas } from "@/canvas/canvasStore";
import { allCanvases, byId, createCanvasOf } from "@/canvas/requests";
import { refreshMemory } from "@/memory/queries";
import { saveFile } from "@/ui/saveFile";
import { readCanvasFile } from "./canvasFile";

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

export async function rename(id: string, name: string) {
  await saveFirst(id);
  await api.PATCH("/api/canvases/{canvas_id}", { ...byId(id), body: { name } });
  await refresh();
}

export async function duplicate(id: string) {
  await saveFirst(id);
  await api.POST("/api/canvases/{canvas_id}/duplicate", byId(id));
  await refresh();
}

export async function remove(id: string) {
  await api.DELETE("/api/canvases/{canvas_id}", byId(id));
  if (useCanvas.getState().id === id) useCanvas.setState(useCanvas.getInitialState());
  await refresh();
}

export async function exportCanvas(id: string) {
  await saveFirst(id);
  const file = await unwrap(api.GET("/api/canvases/{canvas_id}/export", byId(id)));
  const json = new Blob([JSON.stringify(file, null, 2), "\n"], { type: "application/json" });
  saveFile(`${file.name}.json`, json);
}

export const importCanvas = async (file: File) => createCanvasOf(await readCanvasFile(file));
