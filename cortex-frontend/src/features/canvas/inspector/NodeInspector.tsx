import { Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useShallow } from "zustand/shallow";
import { removeNodeOrEdge, select } from "@/features/drawing/editing/edits";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import { nameOf } from "@/features/drawing/graph/kinds";
import { useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { isLive, useRun } from "@/features/runs/live/runStore";
import type { GraphNode } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { Segmented } from "@/shared/ui/Segmented";
import { SidePanel } from "@/shared/ui/SidePanel";
import { PoolChoice } from "../settings/PoolChoice";
import { Editable } from "./Editable";
import { IdleSettings } from "./IdleSettings";
import { NodeResult } from "./NodeResult";
import { NodeSetup } from "./NodeSetup";
import { PoolContents } from "./PoolContents";
import { PoolDocuments } from "./PoolDocuments";

const MOST_PROBLEMS = 3;

export function NodeInspector({ spec }: { spec: GraphNode }) {
  const inRun = useRun((run) => isLive(run) || run.nodes.has(spec.id));
  const viewOnly = useViewOnly();
  const [editing, setEditing] = useState(false);

  const contents =
    spec.kind === "memory" ? "Memories" : spec.kind !== "trigger" && inRun && "Result";
  const view = contents && !editing ? contents : "Settings";

  return (
    <SidePanel
      label="Inspector"
      heading={
        <>
          <KindIcon kind={spec.kind} />
          <span className="truncate">{nameOf(spec)}</span>
        </>
      }
      actions={
        !viewOnly && (
          <IconButton label="Delete node" onClick={() => removeNodeOrEdge(spec.id)}>
            <Trash2 />
          </IconButton>
        )
      }
      onClose={() => select(null)}
    >
      {contents && (
        <div className="border-none px-4 pt-4">
          <Segmented
            label="View"
            options={[contents, "Settings"]}
            value={view}
            onChange={(chosen) => setEditing(chosen === "Settings")}
          />
        </div>
      )}
      {view === "Memories" && spec.kind === "memory" && (
        <>
          <Editable>
            <PoolChoice spec={spec} />
          </Editable>
          <PoolDocuments spec={spec} />
          <PoolContents spec={spec} />
        </>
      )}
      {view === "Result" && <NodeResult spec={spec} />}
      {view === "Settings" && <NodeSetup spec={spec} />}
      <IdleSettings spec={spec} />
      <Problems nodeId={spec.id} />
    </SidePanel>
  );
}

/** At the foot, since it comes and goes while one types and must not move the fields. */
function Problems({ nodeId }: { nodeId: string }) {
  const messages = useCanvas(
    useShallow(({ problems }) =>
      problems.filter(({ node_ids }) => node_ids.includes(nodeId)).map(({ message }) => message),
    ),
  );
  if (messages.length === 0) return null;
  return (
    <section
      aria-label="Problems"
      className="sticky bottom-0 flex gap-2 border-t bg-card px-4 py-3 text-error"
    >
      <TriangleAlert className="mt-0.5" />
      <ul className="grid gap-1">
        {messages.slice(0, MOST_PROBLEMS).map((message, index) => (
          <li key={index}>{message}</li>
        ))}
        {messages.length > MOST_PROBLEMS && <li>And {messages.length - MOST_PROBLEMS} more.</li>}
      </ul>
    </section>
  );
}
