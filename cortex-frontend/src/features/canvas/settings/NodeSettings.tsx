import { configure, replaceNode } from "@/features/drawing/editing/edits";
import type { GraphNode } from "@/shared/api/types";
import { TextField } from "@/shared/ui/Fields";
import { Section } from "@/shared/ui/SidePanel";
import { AgentSettings } from "./AgentSettings";
import { BranchSettings } from "./BranchSettings";
import { Connections } from "./Connections";
import { InnerCanvasSettings } from "./InnerCanvasSettings";
import { TemplateField } from "./TemplateField";
import { ToolSettings } from "./ToolSettings";
import { TriggerSettings } from "./TriggerSettings";

export function NodeSettings({ spec }: { spec: GraphNode }) {
  return (
    <>
      <div className="-mb-4 border-none">
        <Section>
          <TextField
            label="Name"
            placeholder={spec.id}
            maxLength={200}
            value={spec.name ?? ""}
            onChange={(event) => replaceNode({ ...spec, name: event.target.value })}
          />
        </Section>
      </div>
      <KindSettings spec={spec} />
      <Connections spec={spec} />
    </>
  );
}

function KindSettings({ spec }: { spec: GraphNode }) {
  switch (spec.kind) {
    case "trigger":
      return <TriggerSettings spec={spec} />;
    case "agent":
      return <AgentSettings spec={spec} />;
    case "tool":
      return <ToolSettings spec={spec} />;
    case "branch":
      return <BranchSettings spec={spec} />;
    case "pipeline":
    case "loop":
      return <InnerCanvasSettings spec={spec} />;
    case "approval":
      return (
        <Section>
          <TemplateField
            nodeId={spec.id}
            label="Message"
            placeholder="What should the person decide?"
            value={spec.config?.message ?? ""}
            onChange={(message) => configure(spec, { message })}
          />
          <p className="text-sm text-muted">
            It is shown above the text that reaches this node, here and in Approvals. The run waits
            for as long as it takes, and a rejection stops all that follows.
          </p>
        </Section>
      );
    case "memory":
    case "output":
      return null;
  }
}
