import { useReactFlow, useStore, type FitViewOptions } from "@xyflow/react";
import { useEffect, useMemo, useRef } from "react";
import { useReducedMotion } from "@/ui/useReducedMotion";

export const FIT: FitViewOptions = { padding: { x: "36px", y: "28px" }, maxZoom: 1.25 };

export interface Framing {
  /** Show the whole graph, and keep showing it as panels open and close. */
  fit: () => void;
  /** Leave the viewport where the user has put it. */
  release: () => void;
  /** Fit again, unless released. */
  refresh: () => void;
}

export function useFraming(): Framing {
  const { fitView } = useReactFlow();
  const duration = useReducedMotion() ? 0 : 200;
  const holding = useRef(true);

  const framing = useMemo(() => {
    const refresh = () => {
      if (holding.current) void fitView({ ...FIT, duration, interpolate: "linear" });
    };
    return {
      refresh,
      fit() {
        holding.current = true;
        refresh();
      },
      release() {
        holding.current = false;
      },
    };
  }, [fitView, duration]);

  const size = useStore(({ width, height }) => `${width}×${height}`);
  useEffect(() => framing.refresh(), [framing, size]);
  return framing;
}
