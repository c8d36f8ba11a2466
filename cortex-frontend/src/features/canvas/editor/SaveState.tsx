import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useLocation } from "wouter";
import { drawingOf } from "@/features/drawing/graph/drawing";
import { nameOf } from "@/features/drawing/graph/kinds";
import { flushCanvas, keepMine, loadTheirs } from "@/features/drawing/saving/autosave";
import { createCanvasOf } from "@/features/drawing/saving/queries";
import {
  closeCanvas,
  findNode,
  isStuck,
  isUnsaved,
  useCanvas,
  type CanvasState,
} from "@/features/drawing/store/canvasStore";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { discardChanges } from "../actions/openCanvas";

const BANNER = "rounded-none! border-b px-4";

export function SaveState() {
  const unsaved = useCanvas(isUnsaved);
  const failed = useCanvas(isStuck);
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
  const clashing = useCanvas((canvas) => canvas.clash !== null);
  const error = useCanvas((canvas) => canvas.saveError);
  if (clashing) return <ClashBanner />;
  return error && <FailureBanner error={error} />;
}

function FailureBanner({ error }: { error: NonNullable<CanvasState["saveError"]> }) {
  const [, navigate] = useLocation();
  const deleted = error.status === 404;
  const shutOut = deleted || error.status === 403;
  const save = useMutation({
    async mutationFn() {
      if (!shutOut) return void (await flushCanvas());
      const copy = await createCanvasOf(drawingOf(useCanvas.getState()), null);
      closeCanvas();
      navigate(canvasPath(copy.id), { replace: true });
    },
  });
  const reason = deleted ? "This canvas was deleted, or your access has ended." : error.message;

  return (
    <Notice
      tone="error"
      className={BANNER}
      actions={
        <>
          <Button variant="quiet" onClick={discardChanges}>
            Discard my changes
          </Button>
          <Button busy={save.isPending} onClick={() => save.mutate()}>
            {shutOut ? "Save as a new canvas" : "Retry"}
          </Button>
        </>
      }
    >
      <b className="font-semibold">Your changes are on screen but not saved.</b>{" "}
      {save.error?.message ?? reason} {error.transient && "Cortex keeps trying."}
    </Notice>
  );
}

/** A node deleted in this tab is looked up in the drawing from before the clash. */
function clashingNames(canvas: CanvasState): string {
  const names = canvas.clash?.nodeIds.map((id) => {
    const node = findNode(canvas, id) ?? canvas.clash?.base.graph.nodes?.find((it) => it.id === id);
    return `“${node ? nameOf(node) : id}”`;
  });
  return new Intl.ListFormat("en").format(names ?? []) || "the canvas’s name";
}

function ClashBanner() {
  const names = useCanvas(clashingNames);
  const settle = useMutation({ mutationFn: (choice: () => Promise<void>) => choice() });

  return (
    <Notice
      tone="error"
      className={BANNER}
      actions={
        <>
          <Button busy={settle.isPending} onClick={() => settle.mutate(loadTheirs)}>
            Load theirs
          </Button>
          <Button busy={settle.isPending} onClick={() => settle.mutate(keepMine)}>
            Keep mine
          </Button>
        </>
      }
    >
      <b className="font-semibold">Someone else, or another tab, also changed {names}.</b>{" "}
      {settle.error?.message ??
        "Your version is on screen, unsaved. Either way, changes that don’t clash are kept."}
    </Notice>
  );
}
