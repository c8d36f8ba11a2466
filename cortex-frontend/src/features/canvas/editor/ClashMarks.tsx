import { ViewportPortal } from "@xyflow/react";
import { memo } from "react";
import { useShallow } from "zustand/shallow";
import { rectOf } from "@/features/drawing/graph/positions";
import { useCanvas } from "@/features/drawing/store/canvasStore";

/** Frames the nodes that were also changed somewhere else. */
export const ClashMarks = memo(function ClashMarks() {
  const nodes = useCanvas(
    useShallow(({ nodes, clash }) => nodes.filter(({ id }) => clash?.nodeIds.includes(id))),
  );
  // The portal searches the whole canvas for its place at every step of a drag.
  if (nodes.length === 0) return null;

  return (
    <ViewportPortal>
      {nodes.map((node) => {
        const { x, y, width, height } = rectOf(node);
        return (
          <div
            key={node.id}
            style={{ left: x, top: y, width, height }}
            className="absolute rounded-xl outline-2 outline-offset-8 outline-error outline-dashed"
          >
            <span className="absolute -top-8.5 rounded-full bg-error px-2 py-px text-sm font-medium text-card">
              Also changed elsewhere
            </span>
          </div>
        );
      })}
    </ViewportPortal>
  );
});
