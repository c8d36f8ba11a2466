import {
  Background,
  ConnectionMode,
  Controls,
  ReactFlow,
  type NodeChange,
  type NodeProps,
} from "@xyflow/react";
import type { ComponentType } from "react";
import { useShallow } from "zustand/shallow";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { isPrivate, privateTo } from "@/features/memory/pools/scopes";
import { useRun } from "@/features/runs/live/runStore";
import type { NodeOf } from "@/shared/api/types";
import { useTheme } from "@/shared/ui/theme";
import { MemoryEdge } from "../edges/MemoryEdge";
import { MessageEdge } from "../edges/MessageEdge";
import { FIT, useAutoFit } from "../editor/useAutoFit";
import { nodeTypes } from "../nodes/nodeTypes";
import { MEMORIES_ON_CARD, PoolCard } from "../nodes/PoolCard";

/** The pool has changed since, so its card shows only what this run took from it or gave it. */
function PoolAsItWas({ data: { spec } }: NodeProps<FlowNode<NodeOf<"memory">>>) {
  const shared = useRun((run) => run.sharedMemory);
  const agents = useCanvas(
    useShallow(({ edges }) =>
      edges.filter(({ target }) => target === spec.id).map(({ source }) => source),
    ),
  );
  const useTraffic = (way: "recalled" | "written") =>
    useRun(
      useShallow(({ nodes }) => {
        const memories = agents.flatMap((id) => nodes.get(id)?.[way] ?? []);
        return [
          ...new Set(memories.filter((memory) => !isPrivate(memory)).map(({ text }) => text)),
        ];
      }),
    );
  const [recalled, written] = [useTraffic("recalled"), useTraffic("written")];
  const heard = useRun(
    useShallow(({ nodes }) => {
      const messages = agents.flatMap((id) => nodes.get(id)?.heard ?? []);
      const passages = agents.flatMap((id) => nodes.get(id)?.passages ?? []);
      const pooled = [...messages.filter((said) => !privateTo(said)), ...passages];
      return [...new Set(pooled.map(({ id }) => id))];
    }),
  );
  const latest = [...new Set([...recalled, ...written])].slice(-MEMORIES_ON_CARD);

  return (
    <PoolCard
      spec={spec}
      memories={latest.map((text) => ({ id: text, text: text || "This memory was erased." }))}
      footer={
        shared
          ? `${recalled.length + heard.length} recalled and ${written.length} saved so far`
          : "Off in this run"
      }
    />
  );
}

// The cards are inert, since their buttons and drop zones would act on the open canvas.
const NODE_TYPES = Object.fromEntries(
  Object.entries({ ...nodeTypes, memory: PoolAsItWas }).map(([kind, card]) => {
    const Card = card as ComponentType<NodeProps>;
    return [
      kind,
      (props: NodeProps) => (
        <div inert>
          <Card {...props} />
        </div>
      ),
    ];
  }),
);
const EDGE_TYPES = { message: MessageEdge, memory: MemoryEdge };
const INSTRUCTIONS = {
  "node.a11yDescription.default": "Press Enter to read what this node has said.",
  "node.a11yDescription.keyboardDisabled": "Press Enter to read what this node has said.",
};

export function ReplayCanvas({
  onChange,
}: {
  onChange: (changes: NodeChange<FlowNode>[]) => void;
}) {
  const nodes = useCanvas((canvas) => canvas.nodes);
  const edges = useCanvas((canvas) => canvas.edges);
  const autoFit = useAutoFit();
  return (
    <ReactFlow
      aria-label="Replayed canvas"
      colorMode={useTheme()}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodesChange={onChange}
      onMove={(event) => event && autoFit.release()}
      connectionMode={ConnectionMode.Loose}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      ariaLabelConfig={INSTRUCTIONS}
      minZoom={0.15}
      fitView
      fitViewOptions={FIT}
    >
      <Background gap={20} size={1.25} />
      <Controls
        showInteractive={false}
        orientation="horizontal"
        fitViewOptions={FIT}
        className="floating p-1 *:size-8! *:rounded-lg *:p-2.5! *:text-muted *:hover:bg-wash [&_svg]:fill-current"
      />
    </ReactFlow>
  );
}
