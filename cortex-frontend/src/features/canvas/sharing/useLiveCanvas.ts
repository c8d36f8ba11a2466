/** Keeps the open canvas in step with the others who have it open. */
import { useEffect, useState } from "react";
import { create } from "zustand";
import { catchUp, flushCanvas } from "@/features/drawing/saving/autosave";
import { closeCanvas, useCanvas } from "@/features/drawing/store/canvasStore";
import { offerRuns, type StartedRun } from "@/features/runs/live/canvasRuns";
import { refreshAccess } from "@/features/workspaces/queries";
import { asRole, mayEdit } from "@/features/workspaces/roles";
import { subscribe } from "@/shared/api/socket";
import type { Role } from "@/shared/api/types";
import { toast } from "@/shared/ui/toasts";

interface CanvasFrame {
  type: string;
  revision: number;
  role: Role;
  people: { id: string; name: string }[];
  runs: StartedRun[];
}

export const usePresence = create<Pick<CanvasFrame, "people">>(() => ({ people: [] }));

const showNobody = () => usePresence.setState({ people: [] });

function receive({ revision, role, people, runs }: CanvasFrame) {
  usePresence.setState({ people });
  if (role !== useCanvas.getState().role) {
    useCanvas.setState({ role, ...(!mayEdit({ role }) && { problems: [] }) });
    toast({ key: "role", tone: "info", title: `You are now here ${asRole(role)}` });
    void refreshAccess();
  }
  void catchUp(revision);
  void offerRuns(runs);
}

/** Follow the canvas's socket. Returns true once it is deleted or access to it has ended. */
export function useLiveCanvas(id: string): boolean {
  const [gone, setGone] = useState(false);
  useEffect(() => {
    const isOpen = () => useCanvas.getState().id === id;
    const stop = subscribe<CanvasFrame>({
      path: () => `/ws/canvas/${id}`,
      onFrame: (frame) => frame.type === "CANVAS_STATE" && isOpen() && receive(frame),
      onReconnecting: showNobody,
      async onGone() {
        showNobody();
        void refreshAccess();
        // Unsaved work stays on screen, under a banner that offers to keep it as a new canvas.
        if (!(await flushCanvas()) || !isOpen()) return;
        setGone(true);
        closeCanvas();
      },
    });
    return () => {
      stop();
      showNobody();
    };
  }, [id]);
  return gone;
}
