import { useReactFlow } from "@xyflow/react";
import type { DragEvent } from "react";
import { placeNode } from "@/features/drawing/editing/placeNode";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import { KINDS, NODE_KINDS } from "@/features/drawing/graph/kinds";

const DRAGGED_KIND = "application/x-cortex-node";

export function NodePalette() {
  return (
    <div
      role="group"
      aria-label="Node palette"
      className="flex w-22 shrink-0 flex-col gap-0.5 overflow-y-auto border-r bg-card p-1 max-md:w-12"
    >
      {NODE_KINDS.map((kind) => (
        <button
          key={kind}
          draggable
          aria-label={`Add ${KINDS[kind].label.toLowerCase()}`}
          title={`${KINDS[kind].description}. Drag it onto the canvas, or click.`}
          onClick={() => placeNode(kind)}
          onDragStart={({ dataTransfer }) => {
            dataTransfer.setData(DRAGGED_KIND, kind);
            dataTransfer.effectAllowed = "copy";
          }}
          className="grid basis-15 cursor-grab! content-center justify-items-center gap-1 rounded-lg text-xs whitespace-nowrap text-muted -outline-offset-2 hover:bg-wash hover:text-text max-md:basis-10"
        >
          <KindIcon kind={kind} />
          <span className="max-md:hidden">{KINDS[kind].label}</span>
        </button>
      ))}
    </div>
  );
}

/** Handlers that let the canvas take what is dragged from the palette. */
export function usePaletteDrop(onDropped: () => void) {
  const { screenToFlowPosition } = useReactFlow();
  return {
    onDragOver(event: DragEvent) {
      if (event.dataTransfer.types.includes(DRAGGED_KIND)) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      const kind = NODE_KINDS.find((kind) => kind === event.dataTransfer.getData(DRAGGED_KIND));
      if (!kind) return;
      event.preventDefault();
      const { x, y } = screenToFlowPosition({ x: event.clientX, y: event.clientY });
      const { width, height } = KINDS[kind].size;
      onDropped();
      placeNode(kind, { x: x - width / 2, y: y - height / 2 });
    },
  };
}
