import { configure } from "@/features/drawing/editing/edits";
import type { NodeOf } from "@/shared/api/types";
import { NumberField } from "@/shared/ui/DraftFields";
import { Section } from "@/shared/ui/SidePanel";
import { Switch } from "@/shared/ui/Switch";
import { AgentTools } from "./AgentTools";
import { NodeModel } from "./NodeModel";
import { StructuredOutput } from "./StructuredOutput";
import { TemplateField } from "./TemplateField";

interface Props {
  spec: NodeOf<"agent">;
}

export function AgentSettings({ spec }: Props) {
  return (
    <>
      <Section>
        <TemplateField
          label="Prompt"
          placeholder="What should this agent do?"
          value={spec.config?.prompt ?? ""}
          onChange={(prompt) => configure(spec, { prompt })}
        />
        <ModelSettings spec={spec} />
      </Section>
      <MemorySettings spec={spec} />
      <AgentTools spec={spec} />
      <StructuredOutput spec={spec} />
    </>
  );
}

function ModelSettings({ spec }: Props) {
  return (
    <>
      <NodeModel spec={spec} />
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          label="Temperature"
          hint="0 is steadiest."
          placeholder="Default"
          fractions
          min={0}
          max={2}
          value={spec.config?.temperature}
          onChange={(temperature) => configure(spec, { temperature })}
        />
        <NumberField
          label="Output limit"
          hint="In tokens."
          placeholder="Default"
          min={1}
          max={1_000_000}
          value={spec.config?.max_tokens}
          onChange={(max_tokens) => configure(spec, { max_tokens })}
        />
      </div>
    </>
  );
}

function MemorySettings({ spec }: Props) {
  return (
    <Section>
      <Switch
        label="Private memory"
        hint="Keeps facts between runs that only this agent can recall."
        checked={spec.config?.private_memory ?? false}
        onChange={(private_memory) => configure(spec, { private_memory })}
      />
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          label="Recall size"
          hint="Memories at most."
          placeholder="8"
          min={1}
          max={50}
          value={spec.config?.recall_limit}
          onChange={(recall_limit) => configure(spec, { recall_limit })}
        />
        <NumberField
          label="Recall budget"
          hint="Tokens at most."
          placeholder="1200"
          min={50}
          max={100_000}
          value={spec.config?.recall_tokens}
          onChange={(recall_tokens) => configure(spec, { recall_tokens })}
        />
      </div>
    </Section>
  );
}
