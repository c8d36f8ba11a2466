import { MiniMap, Panel, useReactFlow, useStore } from "@xyflow/react";
import { Map, Maximize, Network, Plus, Redo2, Undo2, ZoomIn, ZoomOut } from "lucide-react";
import { memo, useRef, useState } from "react";
import type { Placement } from "@/features/drawing/editing/dropConnection";
import { movedTo } from "@/features/drawing/editing/flowChanges";
import { edit, redo, undo } from "@/features/drawing/editing/undo";
import { useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { CommandButton } from "@/shared/commands/CommandButton";
import { tooltipOf, useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";
import { toastFailure } from "@/shared/ui/toasts";
import type { AutoFit } from "./useAutoFit";

const ZOOM_STEP = 1.25;
const MINIMAP_KEY = "cortex.minimap";

interface ToolbarProps {
  autoFit: AutoFit;
  onAddNode: (placement: Placement) => void;
}

export const Toolbar = memo(function Toolbar({ autoFit, onAddNode }: ToolbarProps) {
  const { getZoom, zoomTo } = useReactFlow();
  const addButton = useRef<HTMLButtonElement>(null);
  const editable = !useViewOnly();
  const several = useCanvas(({ nodes }) => nodes.length > 1);
  const canUndo = useCanvas(({ past }) => past.length > 0);
  const canRedo = useCanvas(({ future }) => future.length > 0);
  const roomy = useStore(({ width, height }) => width > 640 && height > 320);
  const [minimap, setMinimap] = useState(() => localStorage.getItem(MINIMAP_KEY) !== "off");

  function addNode() {
    const box = addButton.current?.getBoundingClientRect();
    if (box) onAddNode({ at: { x: box.left - 5, y: box.top - 6 }, above: true });
  }

  function zoom(level: number) {
    autoFit.release();
    void zoomTo(level);
  }

  async function tidy() {
    const { placeAll } = await import("@/features/drawing/graph/layout");
    edit(({ nodes, edges }) => {
      const specs = nodes.map(({ data }) => data.spec);
      return { nodes: movedTo(nodes, placeAll(specs, edges)) };
    });
    autoFit.fit();
  }

  useCommand("addNode", addNode, editable);
  useCommand("undo", undo, editable && canUndo);
  useCommand("redo", redo, editable && canRedo);
  useCommand(
    "tidy",
    () => tidy().catch(toastFailure("The layout didn’t load")),
    editable && several,
  );
  useCommand("zoomOut", () => zoom(getZoom() / ZOOM_STEP));
  useCommand("zoomIn", () => zoom(getZoom() * ZOOM_STEP));
  useCommand("fitView", autoFit.fit);
  useCommand("resetZoom", () => zoom(1));
  useCommand("minimap", () => {
    localStorage.setItem(MINIMAP_KEY, minimap ? "off" : "on");
    setMinimap(!minimap);
  });

  return (
    <>
      <Panel position="bottom-left" className="floating flex flex-wrap items-center p-1">
        {editable && (
          <>
            <Button
              ref={addButton}
              variant="quiet"
              title={tooltipOf("addNode")}
              onClick={addNode}
              className="text-text"
            >
              <Plus /> Add node
            </Button>
            <span className="mx-1 h-5 border-l" />
            <CommandButton command="undo" icon={Undo2} />
            <CommandButton command="redo" icon={Redo2} />
            <CommandButton command="tidy" icon={Network} className="*:-rotate-90" />
            <span className="mx-1 h-5 border-l" />
          </>
        )}
        <CommandButton command="zoomOut" icon={ZoomOut} className="max-sm:hidden" />
        <CommandButton command="zoomIn" icon={ZoomIn} className="max-sm:hidden" />
        <CommandButton command="fitView" icon={Maximize} />
        {roomy && several && <CommandButton command="minimap" icon={Map} aria-pressed={minimap} />}
      </Panel>
      {minimap && roomy && several && (
        <div onPointerDown={autoFit.release} onWheelCapture={autoFit.release}>
          <MiniMap
            ariaLabel="Minimap"
            pannable
            zoomable
            nodeBorderRadius={16}
            nodeClassName={classOfKind}
            style={MINIMAP_SIZE}
            className="floating overflow-hidden"
          />
        </div>
      )}
    </>
  );
});

const MINIMAP_SIZE = { width: 152, height: 96 };
const classOfKind = ({ type }: { type?: string }) => (type === "memory" ? "pool" : "");
