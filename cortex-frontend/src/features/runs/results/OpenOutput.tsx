import { Maximize2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { createPortal } from "react-dom";
import { Button } from "@/shared/ui/Button";

const OutputDialog = lazy(() => import("./OutputDialog"));

/** A button that shows a text in the large view. */
export function OpenOutput({ title, text }: { title: string; text: string }) {
  const [open, setOpen] = useState(false);
  return (
    // On a card, a click here or in the dialog must not also select or drag the node.
    <span className="nodrag nokey flex" onClick={(event) => event.stopPropagation()}>
      <Button
        variant="quiet"
        aria-label={`Open ${title}`}
        onClick={() => setOpen(true)}
        className="h-7! text-sm"
      >
        <Maximize2 className="size-3.5" /> Open
      </Button>
      {open &&
        createPortal(
          <Suspense>
            <OutputDialog title={title} text={text} onClose={() => setOpen(false)} />
          </Suspense>,
          document.body,
        )}
    </span>
  );
}
