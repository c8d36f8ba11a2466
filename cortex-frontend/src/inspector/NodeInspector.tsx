import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { GraphNode } from "@/api/types";
import { remove, select } from "@/canvas/editing";
import { KindIcon } from "@/canvas/KindIcon";
import { nameOf } from "@/canvas/kinds";
import { isLive, useRun } from "@/execution/runStore";
import { IconButton } from "@/ui/Button";
import { Segmented } from "@/ui/Segmented";
import { SidePanel } from "@/ui/SidePanel";
import { NodeResult } from "./NodeResult";
import { NodeSettings } from "./NodeSettings";
import { PoolChoice } from "./PoolChoice";
import { PoolContents } from "./PoolContents";

export function NodeInspector({ spec }: { spec: GraphNode }) {
  const inRun = useRun((run) => isLive(run) || run.nodes.has(spec.id));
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
        <IconButton label="Delete node" onClick={() => remove(spec.id)}>
          <Trash2 />
        </IconButton>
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
          <PoolChoice spec={spec} />
          <PoolContents spec={spec} />
        </>
      )}
      {view === "Result" && <NodeResult spec={spec} />}
      {view === "Settings" && <NodeSettings spec={spec} />}
    </SidePanel>
  );
}
