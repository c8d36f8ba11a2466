import { BatchButton } from "@/features/batches/BatchButton";
import { CanvasTitle } from "@/features/canvas/editor/CanvasTitle";
import { SaveState } from "@/features/canvas/editor/SaveState";
import { Presence } from "@/features/canvas/sharing/Presence";
import { ShareButton } from "@/features/canvas/sharing/ShareButton";
import { ViewOnly } from "@/features/canvas/sharing/ViewOnly";
import { CompareButton } from "@/features/comparisons/CompareButton";
import { useViewOnly } from "@/features/drawing/store/canvasStore";
import { ModelLink } from "@/features/provider/ModelLink";
import { ChatButton } from "@/features/runs/chat/ChatControls";
import { RunButton, SharedMemorySwitch, TrialButton } from "@/features/runs/live/RunControls";

/** The open canvas's name, who else has it, and the ways to run it. */
export function CanvasBar() {
  const viewOnly = useViewOnly();
  return (
    <section
      aria-label="Canvas controls"
      className="nokey flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b bg-card py-1.5 pr-3 pl-2 whitespace-nowrap"
    >
      <div className="flex min-w-0 flex-1 basis-80 items-center gap-2">
        <CanvasTitle />
        {!viewOnly && <SaveState />}
        <ShareButton />
        <Presence />
      </div>
      <div className="ml-auto flex flex-wrap items-center justify-end gap-x-3 gap-y-1 max-sm:gap-x-2">
        <ModelLink />
        {viewOnly ? <ViewOnly /> : <Launchers />}
      </div>
    </section>
  );
}

function Launchers() {
  return (
    <>
      <div data-tour="shared-memory">
        <SharedMemorySwitch />
      </div>
      <div className="flex gap-1.5">
        <BatchButton />
        <CompareButton />
        <TrialButton />
        <ChatButton />
        <div data-tour="run">
          <RunButton />
        </div>
      </div>
    </>
  );
}
