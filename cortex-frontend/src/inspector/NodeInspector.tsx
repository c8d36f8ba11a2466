import { Trash2 } from "lucide-react";
import type { GraphNode } from "@/api/types";
import { remove, replaceNode, select } from "@/canvas/editing";
import { KindIcon } from "@/canvas/KindIcon";
import { nameOf } from "@/canvas/kinds";
import { IconButton } from "@/ui/Button";
import { TextField } from "@/ui/Fields";
import { Section, SidePanel } from "@/ui/SidePanel";
import { Connections } from "./Connections";
import { NodeResult } from "./NodeResult";
import { PoolContents } from "./PoolContents";
import { AgentSettings, TriggerSettings } from "./settings";

export function NodeInspector({ spec }: { spec: GraphNode }) {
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
      <NodeResult spec={spec} />
      {spec.kind === "memory" && <PoolContents />}
      <Section>
        <TextField
          label="Name"
          placeholder={spec.id}
          maxLength={200}
          value={spec.name ?? ""}
          onChange={(event) => replaceNode({ ...spec, name: event.target.value })}
        />
        {spec.kind === "trigger" && <TriggerSettings spec={spec} />}
        {spec.kind === "agent" && <AgentSettings spec={spec} />}
      </Section>
      <Connections spec={spec} />
    </SidePanel>
  );
}
