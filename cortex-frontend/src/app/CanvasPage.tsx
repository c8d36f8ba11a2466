import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider, useStore } from "@xyflow/react";
import { Redirect } from "wouter";
import { openCanvas } from "@/features/canvas/actions/openCanvas";
import { Canvas } from "@/features/canvas/editor/Canvas";
import { NodePalette } from "@/features/canvas/editor/NodePalette";
import { ProblemBanner, ProblemMenu } from "@/features/canvas/editor/ProblemBanner";
import { SaveBanner } from "@/features/canvas/editor/SaveState";
import { Inspector } from "@/features/canvas/inspector/Inspector";
import { useLiveCanvas } from "@/features/canvas/sharing/useLiveCanvas";
import { useViewOnly } from "@/features/drawing/store/canvasStore";
import { EvaluationsLink } from "@/features/evaluations/EvaluationsLink";
import { PublicChatButton } from "@/features/publicChat/PublicChatButton";
import { ChatHost } from "@/features/runs/chat/ChatControls";
import { useChatShowsRun } from "@/features/runs/chat/chatStore";
import { ApprovalDock } from "@/features/runs/live/ApprovalDock";
import { EventDrawer } from "@/features/runs/live/EventDrawer";
import { RunAnnouncer } from "@/features/runs/live/RunAnnouncer";
import { RunSummary } from "@/features/runs/live/RunSummary";
import { StatusPill } from "@/features/runs/live/StatusPill";
import { TourHost } from "@/features/tour/TourHost";
import { TriggerButtons } from "@/features/triggers/TriggerButtons";
import { isMissing } from "@/shared/api/client";
import { CANVASES_PATH, canvasPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { CanvasBar } from "./CanvasBar";
import { TopBar } from "./topBar/TopBar";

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
          action={<ButtonLink href="/">Open my latest canvas</ButtonLink>}
        >
          It was deleted, or it belongs to someone else.
        </EmptyState>
      )}
    </>
  );
}

function OpenCanvas({ id }: { id: string }) {
  if (!useLiveCanvas(id)) return <Editor />;
  return (
    <>
      <TopBar />
      <EmptyState
        title="This canvas is no longer open to you"
        action={<ButtonLink href={CANVASES_PATH}>Go to my canvases</ButtonLink>}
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
      <TopBar />
      <CanvasBar />
      <SaveBanner />
      <ProblemBanner />
      <main className="relative flex min-h-0 flex-1">
        {!viewOnly && <NodePalette />}
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex min-h-0 flex-1 flex-col">
            <div className="toast-corner relative min-h-0 flex-1">
              <Canvas />
              <div className="@container pointer-events-none absolute inset-x-3 top-2 z-10 flex items-start justify-end gap-3 whitespace-nowrap *:pointer-events-auto">
                <TriggerButtons lead={<EvaluationsLink />}>
                  <PublicChatButton />
                </TriggerButtons>
                <div className="flex h-8 shrink-0 items-center gap-3 rounded-lg bg-canvas">
                  <ProblemMenu />
                  <StatusPill />
                </div>
              </div>
            </div>
            <RunOutcome />
          </div>
          <EventDrawer />
        </div>
        <SettledInspector />
        <ChatHost />
      </main>
      <RunAnnouncer />
      <TourHost />
    </ReactFlowProvider>
  );
}

function RunOutcome() {
  if (useChatShowsRun()) return null;
  return (
    <>
      <ApprovalDock />
      <RunSummary />
    </>
  );
}

/** Hidden while a selection box is dragged, or it would open for the first node in the box. */
function SettledInspector() {
  return useStore((flow) => flow.userSelectionActive) ? null : <Inspector />;
}
