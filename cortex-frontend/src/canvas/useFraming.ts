import { useReactFlow, useStore, type FitViewOptions } from "@xyflow/react";
import { useCallback, useEffect, useRef } from "react";
import { useReducedMotion } from "@/ui/useReducedMotion";

export const FIT: FitViewOptions = { padding: { x: "36px", y: "28px" }, maxZoom: 1.25 };

export interface Framing {
  /** Show the whole graph, and keep showing it as panels open and close. */
  fit: () => void;
  /** Leave the viewport where the user has put it. */
  release: () => void;
  /** Bring a new node into view: by fitting again, or by panning to it once released. */
  reveal: (nodeId: string) => void;
}

export function useFraming(): Framing {
  const { fitView, getZoom } = useReactFlow();
  const duration = useReducedMotion() ? 0 : 200;
  const holding = useRef(true);

  const refit = useCallback(() => {
    if (holding.current) void fitView({ ...FIT, duration, interpolate: "linear" });
  }, [fitView, duration]);

  const size = useStore(({ width, height }) => `${width}×${height}`);
  useEffect(refit, [refit, size]);

  return {
    fit() {
      holding.current = true;
      refit();
    },
    release() {
      holding.current = false;
    },
    reveal(id) {
      if (holding.current) return refit();
      const zoom = getZoom();
      void fitView({
        nodes: [{ id }],
        minZoom: zoom,
        maxZoom: zoom,
        duration,
        interpolate: "linear",
      });
    },
  };
}
