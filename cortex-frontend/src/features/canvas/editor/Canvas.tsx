import {
  Background,
  ConnectionMode,
  ReactFlow,
  SelectionMode,
  useStore,
  type OnConnectEnd,
  type OnMove,
  type OnSelectionChangeParams,
} from "@xyflow/react";
import { clsx } from "clsx";
import { useCallback, useMemo, useState } from "react";
import { dropConnection, type Placement } from "@/features/drawing/editing/dropConnection";
import { changeEdges, changeNodes } from "@/features/drawing/editing/flowChanges";
import type { FlowEdge } from "@/features/drawing/graph/flow";
import { isLarge, useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { closeConflictPanel } from "@/features/memory/conflicts/canvasConflicts";
import { useTheme } from "@/shared/ui/theme";
import { ConflictEdge, useConflictEdges } from "../edges/ConflictEdge";
import { MemoryEdge } from "../edges/MemoryEdge";
import { MessageEdge } from "../edges/MessageEdge";
import { nodeTypes } from "../nodes/nodeTypes";
import { ClashMarks } from "./ClashMarks";
import { FirstSteps } from "./FirstSteps";
import { usePaletteDrop } from "./NodePalette";
import { NodeSearch } from "./NodeSearch";
import { SelectionBar } from "./SelectionBar";
import { Toolbar } from "./Toolbar";
import { FIT, MIN_READABLE_ZOOM, useAutoFit } from "./useAutoFit";
import { useProblems } from "./useProblems";

const edgeTypes = { message: MessageEdge, memory: MemoryEdge, conflict: ConflictEdge };

const MULTI_SELECT_KEYS = ["Shift", "Meta", "Control"];
// The left button draws a box, unless Space is held.
const PAN_BUTTONS = [1, 2];
const GRID: [number, number] = [2, 2];

// The conflict panel and the inspector share one place, so selecting closes the panel.
function yieldToSelection({ nodes, edges }: OnSelectionChangeParams) {
  if (nodes.length + edges.length > 0) closeConflictPanel();
}

export function Canvas() {
  const nodes = useCanvas((canvas) => canvas.nodes);
  const drawnEdges = useCanvas((canvas) => canvas.edges);
  const conflictEdges = useConflictEdges();
  // Conflict edges can't be selected or deleted, so no change ever names one.
  const edges = useMemo(
    () => [...drawnEdges, ...(conflictEdges as FlowEdge[])],
    [drawnEdges, conflictEdges],
  );

  const viewOnly = useViewOnly();
  const large = useCanvas(isLarge);
  const theme = useTheme();
  const zoomedOut = useStore(({ transform }) => transform[2] < MIN_READABLE_ZOOM);
  const autoFit = useAutoFit();
  const [placement, setPlacement] = useState<Placement>();
  const [openedWithNodes] = useState(nodes.length > 0);
  const paletteDrop = usePaletteDrop(autoFit.release);
  useProblems(!viewOnly);

  // Memoised: this renders at every step of a drag, and a new handler makes React Flow recheck
  // every node and edge.
  const onMove = useCallback<OnMove>((event) => event && autoFit.release(), [autoFit]);
  const onConnectEnd = useCallback<OnConnectEnd>((event, connection) => {
    const offer = dropConnection(event, connection);
    // The click that ends the drag is still to come, and would dismiss the search.
    if (offer) setTimeout(() => setPlacement(offer));
  }, []);

  return (
    <>
      <ReactFlow
        aria-label="Canvas"
        className={clsx(zoomedOut && "zoomed-out", viewOnly && "view-only")}
        colorMode={theme}
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={changeNodes}
        onEdgesChange={changeEdges}
        connectionMode={ConnectionMode.Loose}
        nodesDraggable={!viewOnly}
        nodesConnectable={!viewOnly}
        connectOnClick={false}
        onConnectEnd={onConnectEnd}
        onMove={onMove}
        onNodeClick={closeConflictPanel}
        onEdgeClick={closeConflictPanel}
        onSelectionChange={yieldToSelection}
        onSelectionStart={autoFit.release}
        {...paletteDrop}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        selectionOnDrag
        selectionMode={SelectionMode.Partial}
        panOnDrag={PAN_BUTTONS}
        panOnScroll
        selectNodesOnDrag={false}
        nodeClickDistance={3}
        snapToGrid
        snapGrid={GRID}
        onlyRenderVisibleElements={large}
        minZoom={0.05}
        fitView={openedWithNodes}
        fitViewOptions={FIT}
      >
        <Background gap={20} size={1.25} />
        <Toolbar autoFit={autoFit} onAddNode={setPlacement} />
        <SelectionBar />
        <ClashMarks />
        {!viewOnly && <FirstSteps />}
      </ReactFlow>
      {placement && <NodeSearch placement={placement} onClose={() => setPlacement(undefined)} />}
    </>
  );
}
