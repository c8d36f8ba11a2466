import type { GraphNode, NodeOf } from "@/api/types";
import { replaceNode } from "@/canvas/editing";
import { TextArea, TextField } from "@/ui/Fields";
import { Section } from "@/ui/SidePanel";
import { Switch } from "@/ui/Switch";
import { Connections } from "./Connections";

export function NodeSettings({ spec }: { spec: GraphNode }) {
  return (
    <>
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
    </>
  );
}

function configure<Spec extends NodeOf<"trigger" | "agent">>(spec: Spec, change: Spec["config"]) {
  replaceNode({ ...spec, config: { ...spec.config, ...change } });
}

function TriggerSettings({ spec }: { spec: NodeOf<"trigger"> }) {
  return (
    <>
      <TextArea
        label="Input"
        hint="Every agent in the run gets this text."
        value={spec.config?.input ?? ""}
        onChange={(event) => configure(spec, { input: event.target.value })}
      />
      <TextField
        label="Subject"
        optional
        hint="Whom the run is about, such as a customer. Agents recall that subject’s memories and the general ones, never anyone else’s."
        maxLength={200}
        value={spec.config?.subject ?? ""}
        onChange={(event) => configure(spec, { subject: event.target.value })}
      />
    </>
  );
}

function AgentSettings({ spec }: { spec: NodeOf<"agent"> }) {
  return (
    <>
      <TextArea
        label="Prompt"
        placeholder="What should this agent do?"
        hint={
          <>
            May use <code>{"{{input}}"}</code> and <code>{"{{subject}}"}</code>. Later agents can
            quote this one as <code>{`{{${spec.id}}}`}</code>.
          </>
        }
        value={spec.config?.prompt ?? ""}
        onChange={(event) => configure(spec, { prompt: event.target.value })}
      />
      <Switch
        label="Private memory"
        hint="Keeps facts between runs that only this agent can recall."
        checked={spec.config?.private_memory ?? false}
        onChange={(checked) => configure(spec, { private_memory: checked })}
      />
    </>
  );
}
