import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { api } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { isDemo, startTour, useTour } from "./tourStore";

const Tour = lazy(() => import("./Tour"));

// The server's answer may be older than the tour that this tab has already shown.
let offered = false;

/** Shows the tour on its canvas, and starts it the first time that someone opens the demo. */
export function TourHost() {
  const id = useCanvas((canvas) => canvas.id);
  const showing = useTour((tour) => tour.canvasId === id);
  const isNew = useQuery(me).data?.toured === false;

  useEffect(() => {
    if (!isNew || offered || !isDemo(useCanvas.getState())) return;
    offered = true;
    startTour(id);
    // If this fails, the tour is offered once more on the next visit.
    api.PATCH("/api/auth/me", { body: { toured: true } }).catch(() => undefined);
  }, [isNew, id]);

  return <Suspense>{showing && <Tour />}</Suspense>;
}
