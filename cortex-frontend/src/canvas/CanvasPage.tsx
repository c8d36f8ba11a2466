import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider, useStore } from "@xyflow/react";
import { Link, Redirect } from "wouter";
import { isMissing } from "@/api/client";
import { ApprovalDock } from "@/approvals/ApprovalDock";
import { BatchButton } from "@/batches/BatchButton";
import { CompareButton } from "@/compare/CompareButton";
import { Announcer } from "@/execution/Announcer";
import { EventDrawer } from "@/execution/EventDrawer";
import { RunButton, SharedMemorySwitch } from "@/execution/RunControls";
import { RunSummary } from "@/execution/RunSummary";
import { StatusPill } from "@/execution/StatusPill";
import { Inspector } from "@/inspector/Inspector";
import { Presence } from "@/live/Presence";
import { useTogether } from "@/live/together";
import { ModelLink } from "@/provider/ModelLink";
import { ShareButton } from "@/sharing/ShareButton";
import { ViewOnly } from "@/sharing/ViewOnly";
import { TopBar } from "@/shell/TopBar";
import { TourHost } from "@/tour/TourHost";
import { Automation } from "@/triggers/Automation";
import { buttonStyle } from "@/ui/Button";
import { EmptyState, Failure, Loading } from "@/ui/Placeholders";
import { Canvas } from "./Canvas";
import { useViewOnly } from "./canvasStore";
import { CanvasTitle } from "./CanvasTitle";
import { NodePalette } from "./NodePalette";
import { openCanvas } from "./opening";
import { ProblemBanner, ProblemMenu } from "./ProblemBanner";
import { CANVASES_PATH, canvasPath } from "./requests";
import { SaveBanner, SaveState } from "./SaveState";

export default function CanvasPage({ id }: { id: string }) {
  const { data: openId, error, refetch } = useQuery(openCanvas(id));
  if (openId === id) return <OpenCanvas id={id} />;
  if (openId) return <Redirect to={canvasPath(openId)} replace />;

  const missing = isMissing(error);
  return (
    <>
      <TopBar />
      {!error && <Loading />}
      {error && !missing && (
        <Failure title="This canvas didn’t load" error={error} retry={refetch} />
      )}
      {missing && (
        <EmptyState
          title="No such canvas"
          action={
            <Link href="/" className={buttonStyle("secondary")}>
              Open my latest canvas
            </Link>
          }
        >
          It was deleted, or it belongs to someone else.
        </EmptyState>
      )}
    </>
  );
}

function OpenCanvas({ id }: { id: string }) {
  if (!useTogether(id)) return <Editor />;
  return (
    <>
      <TopBar />
      <EmptyState
        title="This canvas is no longer open to you"
        action={
          <Link href={CANVASES_PATH} className={buttonStyle("secondary")}>
            Go to my canvases
          </Link>
        }
      >
        It was deleted, or your access has ended. If you still need it, ask whoever shared it.
      </EmptyState>
    </>
  );
}

function Editor() {
  const viewOnly = useViewOnly();
  return (
    <ReactFlowProvider>
      <TopBar>
        <CanvasTitle />
        {!viewOnly && <SaveState />}
        <div className="ml-auto flex items-center gap-3 pl-2 max-bar:flex-wrap max-bar:justify-end max-sm:gap-2 max-sm:pl-0">
          <Presence />
          <ShareButton />
          {viewOnly ? <ViewOnly /> : <Launchers />}
        </div>
      </TopBar>
      <SaveBanner />
      <ProblemBanner />
      <main className="relative flex min-h-0 flex-1">
        {!viewOnly && <NodePalette />}
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex min-h-0 flex-1 flex-col">
            <div className="toast-corner relative min-h-0 flex-1">
              <Canvas />
              <div className="@container pointer-events-none absolute inset-x-3 top-2 z-10 flex items-start justify-end gap-3 whitespace-nowrap *:pointer-events-auto">
                <Automation />
                <div className="flex h-8 shrink-0 items-center gap-3 rounded-lg bg-canvas">
                  <ProblemMenu />
                  <ModelLink />
                  <StatusPill />
                </div>
              </div>
            </div>
            <ApprovalDock />
            <RunSummary />
          </div>
          <EventDrawer />
        </div>
        <SettledInspector />
      </main>
      <Announcer />
      <TourHost />
    </ReactFlowProvider>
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
        <div data-tour="run">
          <RunButton />
        </div>
      </div>
    </>
  );
}

/** A box that is being drawn passes over one node on its way to several. */
function SettledInspector() {
  return useStore((flow) => flow.userSelectionActive) ? null : <Inspector />;
}
