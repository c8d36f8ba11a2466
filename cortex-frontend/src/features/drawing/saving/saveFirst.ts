import { isUploadingTo } from "@/features/files/uploads";
import { useCanvas } from "../store/canvasStore";
import { flushCanvas } from "./autosave";

/** Call before starting a run, since the server runs the saved canvas. */
export async function saveFirst() {
  if (isUploadingTo(useCanvas.getState().id)) throw new Error("Its files are still being read.");
  if (!(await flushCanvas())) throw new Error("The canvas has to be saved first.");
}
