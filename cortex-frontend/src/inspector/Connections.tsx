import { ArrowLeft, ArrowRight, Database, Unlink } from "lucide-react";
import { useState } from "react";
import { useShallow } from "zustand/shallow";
import type { GraphNode } from "@/api/types";
import { useCanvas, useNodeName } from "@/canvas/canvasStore";
import { connect, remove, select } from "@/canvas/editing";
import { ACCESS_LABELS, type FlowEdge } from "@/canvas/flow";
import { nameOf } from "@/canvas/kinds";
import { Button, IconButton } from "@/ui/Button";
import { Section } from "@/ui/SidePanel";

/** A node's edges, and the way to draw one without a pointer. */
export function Connections({ spec }: { spec: GraphNode }) {
  const edges = useCanvas(
    useShallow((canvas) =>
      canvas.edges.filter(({ source, target }) => source === spec.id || target === spec.id),
    ),
  );
  return (
    <Section title="Connections">
      <ul className="-mx-2 empty:hidden">
        {edges.map((edge) => (
          <Connection key={edge.id} edge={edge} outgoing={edge.source === spec.id} />
        ))}
      </ul>
      {spec.kind !== "output" && <ConnectTo fromId={spec.id} />}
      {spec.kind === "output" && edges.length === 0 && (
        <p className="text-muted">Connect an agent to this output.</p>
      )}
    </Section>
  );
}

function Connection({ edge, outgoing }: { edge: FlowEdge; outgoing: boolean }) {
  const other = useNodeName(outgoing ? edge.target : edge.source);
  const { spec } = edge.data;
  const Arrow = outgoing ? ArrowRight : ArrowLeft;
  return (
    <li className="flex">
      <button className="menu-item min-w-0" onClick={() => select(edge.id)}>
        {spec.kind === "memory" ? (
          <Database className="text-memory" />
        ) : (
          <Arrow className="text-muted" />
        )}
        <span className="flex-1 truncate">{other}</span>
        <span className="text-sm whitespace-nowrap text-muted">
          {spec.kind === "memory"
            ? ACCESS_LABELS[spec.access ?? "read_write"]
            : outgoing
              ? "Sends text"
              : "Gets text"}
        </span>
      </button>
      <IconButton label={`Disconnect ${other}`} onClick={() => remove(edge.id)}>
        <Unlink className="size-3.5" />
      </IconButton>
    </li>
  );
}

function ConnectTo({ fromId }: { fromId: string }) {
  const [toId, setToId] = useState("");
  const others = useCanvas(
    useShallow((canvas) =>
      canvas.nodes.filter(({ id }) => id !== fromId).map((node) => node.data.spec),
    ),
  );
  // A separate button, because arrow keys change a closed select's value on the way to another.
  return (
    <div className="flex gap-2">
      <select
        aria-label="Connect to"
        className="control h-8 min-w-0 py-0"
        value={toId}
        onChange={(event) => setToId(event.target.value)}
      >
        <option value="">Connect to…</option>
        {others.map((node) => (
          <option key={node.id} value={node.id}>
            {nameOf(node)}
          </option>
        ))}
      </select>
      <Button disabled={!toId} onClick={() => connect(fromId, toId)}>
        Connect
      </Button>
    </div>
  );
}
