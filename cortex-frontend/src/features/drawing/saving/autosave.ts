import { ApiError } from "@/shared/api/client";
import { useSession } from "@/shared/api/session";
import { sameJson } from "@/shared/format/json";
import { drawingOf, redraw, withPositions } from "../graph/drawing";
import { applyChange, type Drawing } from "../graph/merge";
import { isStuck, isUnsaved, useCanvas } from "../store/canvasStore";
import { fetchCanvas, saveCanvas } from "./queries";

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

/** Save now whatever is unsaved. False means that it still is: see `saveError` and `clash`. */
export async function flushCanvas(): Promise<boolean> {
  while (isUnsaved(useCanvas.getState())) {
    if (useCanvas.getState().clash) return false;
    await saveInTurn();
    if (isStuck(useCanvas.getState())) return false;
  }
  return true;
}

/** Settle a clash in favour of this tab. Changes from elsewhere that don't clash are kept. */
export async function keepMine() {
  await saveInTurn(true);
  const { saveError } = useCanvas.getState();
  if (saveError) throw saveError;
}

/** Settle a clash in favour of the other side. Changes here that clash with nothing are kept. */
export async function loadTheirs() {
  const { revision, theirs } = await fetchTheirs();
  const canvas = useCanvas.getState();
  if (!canvas.clash) return;
  const { drawing } = applyChange(theirs, canvas.clash.base, drawingOf(canvas));
  useCanvas.setState({
    ...redraw(canvas, drawing),
    revision,
    saved: theirs,
    clash: null,
    saveError: null,
    savedEdits: canvas.edits,
    edits: canvas.edits + (sameJson(drawing, theirs) ? 0 : 1),
  });
}

/** Take in a revision that was saved elsewhere. Edits made here stay, and nothing is saved. */
export async function catchUp(revision: number) {
  const { id } = useCanvas.getState();
  while (saving) await saving;
  const canvas = useCanvas.getState();
  if (canvas.id !== id || canvas.revision >= revision || canvas.clash) return;
  // After a failure, the next save or the next revision brings the same changes.
  await (saving = takeNewer(id)
    .catch(() => undefined)
    .finally(() => (saving = undefined)));
}

async function takeNewer(id: string) {
  const { revision, theirs } = await fetchTheirs();
  const canvas = useCanvas.getState();
  if (canvas.id !== id || canvas.revision >= revision) return;
  const { drawing, clash } = applyChange(drawingOf(canvas), canvas.saved, theirs);
  // On a clash, do nothing: this tab has an unsaved edit, and saving it handles the clash.
  if (!clash) useCanvas.setState({ ...redraw(canvas, drawing), revision, saved: theirs });
}

function saveAfter(delay: number) {
  clearTimeout(timer);
  timer = setTimeout(flushCanvas, delay);
}

/** One request at a time, since each needs the revision that the last one returned. */
const saveInTurn = (overwrite = false) =>
  (saving ??= save(overwrite)
    .catch(noteFailure)
    .finally(() => (saving = undefined)));

async function save(overwrite: boolean) {
  clearTimeout(timer);
  const canvas = useCanvas.getState();
  const sent = drawingOf(canvas);
  const body = { ...sent, revision: canvas.revision, overwrite };
  const answer = await saveCanvas(canvas.id, body).catch((error) => {
    if (!(error instanceof ApiError && error.code === "stale_canvas")) throw error;
  });
  if (!answer) return examineRefusal();

  const { name, graph, revision } = answer;
  // Use the server's copy only if it merged. It tidies text, which would disturb typing.
  const merged = revision > canvas.revision + 1 && { name, graph: await withPositions(graph) };
  useCanvas.setState({
    revision,
    saved: merged || sent,
    savedEdits: canvas.edits,
    saveError: null,
    clash: null,
  });
  if (merged) takeIn(sent, merged);
}

/**
 * Check whether a refused save is a real clash. The server also refuses when it has dropped the
 * base revision, or when it mistakes automatic positions for moves.
 */
async function examineRefusal() {
  const { revision, theirs } = await fetchTheirs();
  const canvas = useCanvas.getState();
  const { drawing, clash } = applyChange(drawingOf(canvas), canvas.saved, theirs);
  useCanvas.setState({
    saveError: null,
    ...(clash
      ? { clash: { nodeIds: clash, base: canvas.saved } }
      : { ...redraw(canvas, drawing), revision, saved: theirs }),
  });
}

/** Add the other side's changes to the screen, where more may have been done since `sent`. */
function takeIn(sent: Drawing, merged: Drawing) {
  const canvas = useCanvas.getState();
  const { drawing, clash } = applyChange(drawingOf(canvas), sent, merged);
  useCanvas.setState({
    ...redraw(canvas, drawing),
    clash: clash ? { nodeIds: clash, base: sent } : null,
  });
}

async function fetchTheirs() {
  const { name, graph, revision } = await fetchCanvas(useCanvas.getState().id);
  return { revision, theirs: { name, graph: await withPositions(graph) } };
}

function noteFailure(error: unknown) {
  // Any other error means that the response was cut off.
  const saveError =
    error instanceof ApiError ? error : new ApiError(0, { message: "The connection broke." });
  useCanvas.setState({ saveError });
  if (saveError.transient) saveAfter(RETRY_MS);
}
