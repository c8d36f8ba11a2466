import { Panel, useReactFlow } from "@xyflow/react";
import { Maximize, Plus, ZoomIn, ZoomOut } from "lucide-react";
import { useRef } from "react";
import { tooltipOf, useCommand } from "@/shell/commands";
import { Button, IconButton } from "@/ui/Button";
import { MENU_HEIGHT, type Placement } from "./NodeSearch";
import type { Framing } from "./useFraming";

interface ToolbarProps {
  framing: Framing;
  onAddNode: (placement: Placement) => void;
}

export function Toolbar({ framing, onAddNode }: ToolbarProps) {
  const { getZoom, zoomTo } = useReactFlow();
  const addButton = useRef<HTMLButtonElement>(null);

  function addNode() {
    const box = addButton.current?.getBoundingClientRect();
    if (box) onAddNode({ at: { x: box.left - 5, y: box.top - MENU_HEIGHT - 12 } });
  }

  function zoom(level: number) {
    framing.release();
    void zoomTo(level);
  }

  useCommand("addNode", addNode);
  useCommand("fitView", framing.fit);
  useCommand("resetZoom", () => zoom(1));

  return (
    <Panel position="bottom-left" className="floating flex items-center p-1">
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
      <IconButton label="Zoom out" onClick={() => zoom(getZoom() / 1.25)}>
        <ZoomOut />
      </IconButton>
      <IconButton label="Zoom in" onClick={() => zoom(getZoom() * 1.25)}>
        <ZoomIn />
      </IconButton>
      <IconButton label="Fit to view" title={tooltipOf("fitView")} onClick={framing.fit}>
        <Maximize />
      </IconButton>
    </Panel>
  );
}
