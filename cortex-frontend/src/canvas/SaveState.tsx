import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { flushCanvas, overwriteOtherVersion } from "./autosave";
import { isUnsaved, useCanvas } from "./canvasStore";
import { discardChanges } from "./opening";

export function SaveState() {
  const unsaved = useCanvas(isUnsaved);
  const failed = useCanvas((canvas) => canvas.saveError !== null);
  return (
    // The banner announces failures; a "Saved" after every pause would only be noise.
    <span
      role="status"
      aria-live="off"
      aria-label="Save state"
      className={clsx("text-sm", failed ? "font-medium text-error" : "text-muted")}
    >
      {failed ? "Not saved" : unsaved ? "Saving…" : "Saved"}
    </span>
  );
}

export function SaveBanner() {
  const error = useCanvas((canvas) => canvas.saveError);
  const stale = error?.code === "stale_canvas";
  const save = useMutation({
    mutationFn: async () => (stale ? overwriteOtherVersion() : flushCanvas()),
  });
  if (!error) return null;

  const reason = stale ? "This canvas was changed in another tab or window." : error.message;
  return (
    <Notice
      tone="error"
      className="rounded-none! border-b px-4"
      actions={
        <>
          <Button variant="quiet" onClick={discardChanges}>
            Discard my changes
          </Button>
          <Button busy={save.isPending} onClick={() => save.mutate()}>
            {stale ? "Overwrite with mine" : "Retry"}
          </Button>
        </>
      }
    >
      <b className="font-semibold">Your changes are on screen but not saved.</b>{" "}
      {save.error?.message ?? reason}
    </Notice>
  );
}
