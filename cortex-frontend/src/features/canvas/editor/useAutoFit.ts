import { useReactFlow, useStore, useStoreApi, type FitViewOptions } from "@xyflow/react";
import { useEffect, useMemo, useRef } from "react";
import { boundsOf } from "@/features/drawing/graph/positions";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { nodeSelector, useViewRequest } from "@/features/drawing/store/viewRequests";
import { useReducedMotion } from "@/shared/ui/useReducedMotion";

// Clear of the run's status above and the toolbar below.
export const FIT: FitViewOptions = {
  padding: { x: "36px", top: "52px", bottom: "64px" },
  maxZoom: 1.25,
};

/** Further out, a card shows only its name. */
export const MIN_READABLE_ZOOM = 0.5;

export interface AutoFit {
  /** Show the whole graph, and keep showing it as panels open and close. */
  fit: () => void;
  /** Leave the viewport where the user has put it. */
  release: () => void;
}

function focusCard(id: string): boolean {
  const card = document.querySelector<HTMLElement>(nodeSelector(id));
  card?.focus({ preventScroll: true });
  return card !== null;
}

export function useAutoFit(): AutoFit {
  const { fitView } = useReactFlow();
  const flow = useStoreApi();
  const duration = useReducedMotion() ? 0 : 200;
  const fitting = useRef(true);

  const autoFit = useMemo(() => {
    const motion = { duration, interpolate: "linear" } as const;
    // On an empty canvas React Flow would defer the fit, and then move the first node dropped.
    const refit = () =>
      void (fitting.current && flow.getState().nodes.length > 0 && fitView({ ...FIT, ...motion }));
    return {
      refit,
      fit() {
        fitting.current = true;
        refit();
      },
      release() {
        fitting.current = false;
      },
      /**
       * Bring nodes into view: by fitting again, or by panning once the user has moved the view.
       */
      reveal(ids: string[], readable?: boolean) {
        const { width, height, transform } = flow.getState();
        const [left, top, zoom] = transform;
        const tooSmall = readable && zoom < MIN_READABLE_ZOOM;
        if (fitting.current && !tooSmall) return refit();

        const nodes = useCanvas.getState().nodes.filter(({ id }) => ids.includes(id));
        const box = boundsOf(nodes);
        const [x, y] = [left + box.x * zoom, top + box.y * zoom];
        const seen =
          x >= 0 && y >= 0 && x + box.width * zoom <= width && y + box.height * zoom <= height;
        if (seen && !tooSmall) return;
        fitting.current = false;
        return fitView({ ...motion, nodes, maxZoom: tooSmall ? 1 : zoom });
      },
    };
  }, [fitView, flow, duration]);

  const size = useStore(({ width, height }) => `${width}×${height}`);
  useEffect(() => autoFit.refit(), [autoFit, size]);

  useEffect(
    () =>
      useViewRequest.subscribe(({ ids, focus }) => {
        if (!ids) return autoFit.fit();
        const arrival = autoFit.reveal(ids, focus);
        const [id] = ids;
        // A large canvas draws a card only once it is in view.
        if (focus && id && !focusCard(id))
          void arrival?.then(() => requestAnimationFrame(() => focusCard(id)));
      }),
    [autoFit],
  );

  return autoFit;
}
