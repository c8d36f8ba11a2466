/** What comes before a run, a retry, a comparison or a batch. */
import { create } from "zustand";
import { queryClient } from "@/api/queryClient";
import { flushCanvas } from "@/canvas/autosave";
import { useCanvas } from "@/canvas/canvasStore";
import { isUploadingTo } from "@/files/onTrigger";
import { providerStatus } from "@/provider/status";

/** The server runs its own copy of the canvas. */
export async function saveFirst() {
  if (isUploadingTo(useCanvas.getState().id)) throw new Error("Its files are still being read.");
  if (!(await flushCanvas())) throw new Error("The canvas has to be saved first.");
}

/** What waits for the choice of a provider. */
export const useAwaitingProvider = create<{ start?: () => unknown }>(() => ({}));

/** Start something, asking first if it would begin a download that nobody has chosen. */
export async function withProvider(start: () => unknown) {
  // If the status can't be had, starting fails for the same reason and says so.
  const status = await queryClient
    .fetchQuery({ ...providerStatus, retry: false })
    .catch(() => undefined);
  if (status?.needs_choice) useAwaitingProvider.setState({ start });
  else await start();
}
