import { ArrowLeft, ArrowRight, Database, Unlink } from "lucide-react";
import { useState } from "react";
import { useShallow } from "zustand/shallow";
import { connect, removeNodeOrEdge, select } from "@/features/drawing/editing/edits";
import { caseOf } from "@/features/drawing/graph/cases";
import { isErrorEdge, waysOut } from "@/features/drawing/graph/errorEdges";
import { ACCESS_LABELS, type FlowEdge } from "@/features/drawing/graph/flow";
import { nameOf } from "@/features/drawing/graph/kinds";
import { findNode, useCanvas, useNodeName } from "@/features/drawing/store/canvasStore";
import type { GraphNode } from "@/shared/api/types";
import { Button, IconButton } from "@/shared/ui/Button";
import { Section } from "@/shared/ui/SidePanel";
import { WayOutOptions } from "./WayOutOptions";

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
      {spec.kind !== "output" && <ConnectTo from={spec} />}
      {spec.kind === "output" && edges.length === 0 && (
        <p className="text-muted">Connect an agent to this output.</p>
      )}
    </Section>
  );
}

function Connection({ edge, outgoing }: { edge: FlowEdge; outgoing: boolean }) {
  const other = useNodeName(outgoing ? edge.target : edge.source);
  const { spec } = edge.data;
  const byCase = caseOf(edge);
  const onError = useCanvas((canvas) => isErrorEdge(edge, findNode(canvas, edge.source)));
  const Arrow = outgoing ? ArrowRight : ArrowLeft;
  return (
    <li className="flex">
      <button className="menu-item min-w-0" onClick={() => select(edge.id)}>
        {spec.kind === "memory" ? (
          <Database className="text-memory" />
        ) : (
          <Arrow className={onError ? "text-error" : "text-muted"} />
        )}
        <span className="flex-1 truncate">{other}</span>
        <span className="max-w-32 truncate text-sm text-muted">
          {spec.kind === "memory"
            ? ACCESS_LABELS[spec.access ?? "read_write"]
            : onError
              ? outgoing
                ? "Takes over on error"
                : "Gets its error"
              : byCase !== undefined
                ? `Case ${byCase}`
                : outgoing
                  ? "Sends text"
                  : "Gets text"}
        </span>
      </button>
      <IconButton label={`Disconnect ${other}`} onClick={() => removeNodeOrEdge(edge.id)}>
        <Unlink className="size-3.5" />
      </IconButton>
    </li>
  );
}

function ConnectTo({ from }: { from: GraphNode }) {
  const ways = waysOut(from);
  const [chosenCase, setChosenCase] = useState("");
  const byCase = ways.includes(chosenCase) ? chosenCase : ways[0];
  const [toId, setToId] = useState("");
  const others = useCanvas(
    useShallow((canvas) =>
      canvas.nodes.filter(({ id }) => id !== from.id).map((node) => node.data.spec),
    ),
  );
  // A separate button, because arrow keys change a closed select's value on the way to another.
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] gap-2">
      {ways.length > 1 && (
        <select
          aria-label={from.kind === "branch" ? "Case to connect" : "Outcome to connect"}
          className="control col-span-2 h-8 py-0"
          value={byCase ?? ""}
          onChange={(event) => setChosenCase(event.target.value)}
        >
          <WayOutOptions from={from} />
        </select>
      )}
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
      <Button disabled={!toId} onClick={() => connect(from.id, toId, byCase)}>
        Connect
      </Button>
    </div>
  );
}
