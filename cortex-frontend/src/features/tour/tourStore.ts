import { create } from "zustand";
import { allCanvases, createFromExample, DEMO } from "@/features/drawing/saving/queries";
import { findNode, useCanvas, type CanvasState } from "@/features/drawing/store/canvasStore";
import { queryClient } from "@/shared/api/queryClient";

/** The tour under way. It waits on its canvas while the user looks at other pages. */
export const useTour = create<{ canvasId?: string; step: number }>(() => ({ step: 0 }));

export const startTour = (canvasId: string) => useTour.setState({ canvasId, step: 0 });

/** The tour runs its canvas, so that has to be one's own. */
export const isDemo = (canvas: CanvasState) =>
  canvas.orgId === null &&
  canvas.role === "owner" &&
  ["triage", "pool", "resolution"].every((id) => findNode(canvas, id));

/** Start again on the user's Customer Support canvas, made anew if it is gone. Answers its id. */
export async function reopenTour(): Promise<string> {
  const open = useCanvas.getState();
  const demo = isDemo(open)
    ? open
    : ((await queryClient.fetchQuery(allCanvases)).find(
        ({ name, org_id, role }) => name === DEMO.name && !org_id && role === "owner",
      ) ?? (await createFromExample(DEMO.id, null)));
  startTour(demo.id);
  return demo.id;
}
