import { ApiError } from "@/api/client";
import { useSession } from "@/auth/session";
import { isUnsaved, useCanvas } from "./canvasStore";
import { toGraph } from "./flow";
import { fetchCanvas, saveCanvas } from "./requests";

const QUIET_MS = 600;
const RETRY_MS = 5_000;

let timer: ReturnType<typeof setTimeout> | undefined;
let saving: Promise<void> | undefined;

useCanvas.subscribe((canvas, before) => {
  if (canvas.edits > before.edits) saveAfter(QUIET_MS);
});

addEventListener("beforeunload", (event) => {
  if (!useSession.getState().token || !isUnsaved(useCanvas.getState())) return;
  void flushCanvas();
  event.preventDefault();
});

/** Save now whatever is unsaved. False means that it still is, and `saveError` says why. */
export async function flushCanvas(): Promise<boolean> {
  while (isUnsaved(useCanvas.getState())) {
    // One request at a time, since each needs the revision that the last one returned.
    await (saving ??= save().finally(() => (saving = undefined)));
    if (useCanvas.getState().saveError) return false;
  }
  return true;
}

/** Settle a clash in favour of what is on screen. */
export async function overwriteOtherVersion() {
  const { revision } = await fetchCanvas(useCanvas.getState().id);
  useCanvas.setState({ revision });
  await flushCanvas();
}

function saveAfter(delay: number) {
  clearTimeout(timer);
  timer = setTimeout(flushCanvas, delay);
}

async function save() {
  clearTimeout(timer);
  const canvas = useCanvas.getState();
  const { id, name, edits } = canvas;
  try {
    const { revision } = await saveCanvas(id, {
      name,
      graph: toGraph(canvas),
      revision: canvas.revision,
    });
    useCanvas.setState({ revision, savedEdits: edits, saveError: null });
  } catch (error) {
    // Anything else is an answer that broke off halfway.
    const saveError =
      error instanceof ApiError ? error : new ApiError(0, { message: "The connection broke." });
    useCanvas.setState({ saveError });
    if (saveError.transient) saveAfter(RETRY_MS);
  }
}
