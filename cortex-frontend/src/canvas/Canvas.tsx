import {
  Background,
  ConnectionMode,
  Panel,
  ReactFlow,
  useStore,
  type OnSelectionChangeParams,
} from "@xyflow/react";
import { clsx } from "clsx";
import { useMemo, useState } from "react";
import { closeConflictPanel } from "@/conflicts/onCanvas";
import { useTheme } from "@/shell/theme";
import { useCanvas } from "./canvasStore";
import { dropConnection } from "./dropConnection";
import { ConflictEdge, useConflictEdges } from "./edges/ConflictEdge";
import { MemoryEdge } from "./edges/MemoryEdge";
import { MessageEdge } from "./edges/MessageEdge";
import { changeEdges, changeNodes } from "./editing";
import type { FlowEdge } from "./flow";
import { NodeSearch, type Placement } from "./NodeSearch";
import { nodeTypes } from "./nodes/nodeTypes";
import { Toolbar } from "./Toolbar";
import { FIT, useFraming } from "./useFraming";

const edgeTypes = { message: MessageEdge, memory: MemoryEdge, conflict: ConflictEdge };

const DELETE_KEYS = ["Backspace", "Delete"];
const GRID: [number, number] = [2, 2];
const MIN_READABLE_ZOOM = 0.5;

// The conflict panel and the inspector share one place, which goes to whichever was asked for last.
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

  const theme = useTheme();
  const zoomedOut = useStore(({ transform }) => transform[2] < MIN_READABLE_ZOOM);
  const framing = useFraming();
  const [placement, setPlacement] = useState<Placement>();

  return (
    <>
      <ReactFlow
        aria-label="Canvas"
        className={clsx(zoomedOut && "zoomed-out")}
        colorMode={theme}
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={changeNodes}
        onEdgesChange={changeEdges}
        connectionMode={ConnectionMode.Loose}
        connectOnClick={false}
        onConnectEnd={(event, connection) => {
          const offer = dropConnection(event, connection);
          // The click that ends the drag is still to come, and would dismiss the search.
          if (offer) setTimeout(() => setPlacement(offer));
        }}
        onMove={(event) => event && framing.release()}
        onNodeClick={closeConflictPanel}
        onEdgeClick={closeConflictPanel}
        onSelectionChange={yieldToSelection}
        deleteKeyCode={DELETE_KEYS}
        selectNodesOnDrag={false}
        nodeClickDistance={3}
        snapToGrid
        snapGrid={GRID}
        minZoom={0.15}
        fitView
        fitViewOptions={FIT}
      >
        <Background gap={20} size={1.25} />
        <Toolbar framing={framing} onAddNode={setPlacement} />
        <FirstSteps />
      </ReactFlow>
      {placement && (
        <NodeSearch
          placement={placement}
          onAdded={framing.reveal}
          onClose={() => setPlacement(undefined)}
        />
      )}
    </>
  );
}

function FirstSteps() {
  const count = useCanvas((canvas) => canvas.nodes.length);
  if (count > 1) return null;
  return (
    <Panel position="bottom-center" className="pointer-events-none mb-16! max-w-80 text-center">
      <h2 className="text-lg font-semibold">
        {count === 0 ? "An empty canvas" : "Add your first agent"}
      </h2>
      <p className="text-muted">
        {count === 0
          ? "Choose Add node, and begin with a trigger."
          : "Choose Add node, or drag from the dot on a node’s edge into empty space."}
      </p>
    </Panel>
  );
}
