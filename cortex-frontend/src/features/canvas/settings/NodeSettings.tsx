import type { ReactNode } from "react";
import { configure, replaceNode } from "@/features/drawing/editing/edits";
import { isFallible, type Fallible } from "@/features/drawing/graph/failureSettings";
import type { GraphNode } from "@/shared/api/types";
import { TextField } from "@/shared/ui/Fields";
import { Section } from "@/shared/ui/SidePanel";
import { Switch } from "@/shared/ui/Switch";
import { AgentSettings } from "./AgentSettings";
import { BranchSettings } from "./BranchSettings";
import { CodeSettings } from "./CodeSettings";
import { InnerCanvasSettings } from "./InnerCanvasSettings";
import { TemplateField } from "./TemplateField";
import { ToolSettings } from "./ToolSettings";
import { TriggerSettings } from "./TriggerSettings";

interface NodeSettingsProps {
  spec: GraphNode;
  /** For a code node: the line that failed, and the way to try it again. */
  failedLine?: number;
  trying: ReactNode;
}

export function NodeSettings(props: NodeSettingsProps) {
  const { spec } = props;
  return (
    <>
      <div className="-mb-4 border-none">
        <Section>
          <TextField
            label="Name"
            hint={
              isFallible(spec) && (
                <>
                  Later nodes quote it as{" "}
                  <code className="text-text select-all">{`{{${spec.id}}}`}</code>
                </>
              )
            }
            placeholder={spec.id}
            maxLength={200}
            value={spec.name ?? ""}
            onChange={(event) => replaceNode({ ...spec, name: event.target.value })}
          />
        </Section>
      </div>
      <KindSettings {...props} />
    </>
  );
}

export function HidesInput({ spec }: { spec: Fallible }) {
  const checked = spec.config?.hides_input ?? false;
  return (
    <Section>
      <Switch
        label="Hide the input from what follows"
        hint={
          checked
            ? "Later nodes get this one’s text in place of the run’s input, and no files or earlier turns. If it fails, they don’t run."
            : "For a step that takes out what others mustn’t see."
        }
        checked={checked}
        onChange={(on) => configure(spec, { hides_input: on || undefined })}
      />
    </Section>
  );
}

function KindSettings({ spec, failedLine, trying }: NodeSettingsProps) {
  switch (spec.kind) {
    case "trigger":
      return <TriggerSettings spec={spec} />;
    case "agent":
      return <AgentSettings spec={spec} />;
    case "tool":
      return <ToolSettings spec={spec} />;
    case "code":
      return <CodeSettings spec={spec} failedLine={failedLine} trying={trying} />;
    case "text":
      return (
        <Section>
          <TemplateField
            label="Text"
            placeholder="What should it pass on?"
            value={spec.config?.text ?? ""}
            onChange={(text) => configure(spec, { text })}
          />
        </Section>
      );
    case "branch":
      return <BranchSettings spec={spec} />;
    case "pipeline":
    case "loop":
      return <InnerCanvasSettings spec={spec} />;
    case "approval":
      return (
        <Section>
          <TemplateField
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
