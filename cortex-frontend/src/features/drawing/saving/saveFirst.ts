import { isUploadingTo } from "@/features/files/uploads";
import { useCanvas } from "../store/canvasStore";
import { flushCanvas } from "./autosave";

/** The server runs its own copy of the canvas. */
export async function saveFirst() {
  if (isUploadingTo(useCanvas.getState().id)) throw new Error("Its files are still being read.");
  if (!(await flushCanvas())) throw new Error("The canvas has to be saved first.");
}
