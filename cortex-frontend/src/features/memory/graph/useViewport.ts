import { select } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import { useEffect, useState } from "react";
import type { Point, Size } from "./geometry";

/** The drawing's size, and how far the reader has zoomed and panned it. */
export function useViewport(svg: SVGSVGElement | null) {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<SVGSVGElement, unknown>()
      .scaleExtent([0.5, 12])
      .clickDistance(4)
      .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => setTransform(event.transform)),
  );

  useEffect(() => {
    if (!svg) return;
    // A double click zooms by a transition, which would ignore reduced motion.
    select(svg).call(behaviour).on("dblclick.zoom", null);
    const observer = new ResizeObserver(() =>
      setSize({ width: svg.clientWidth, height: svg.clientHeight }),
    );
    observer.observe(svg);
    return () => {
      observer.disconnect();
      select(svg).on(".zoom", null);
    };
  }, [svg, behaviour]);

  return {
    size,
    project: ({ x, y }: Point) => ({ x: transform.applyX(x), y: transform.applyY(y) }),
    zoomBy: (factor: number) => svg && behaviour.scaleBy(select(svg), factor),
    reset: () => svg && behaviour.transform(select(svg), zoomIdentity),
    /** Pan to a projected point if it is out of view. */
    reveal({ x, y }: Point) {
      if (!svg || (x > 0 && x < size.width && y > 0 && y < size.height)) return;
      behaviour.translateTo(select(svg), transform.invertX(x), transform.invertY(y));
    },
  };
}
