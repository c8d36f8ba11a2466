import { Trash2 } from "lucide-react";
import { removeNodeOrEdge, replaceEdge, select } from "@/features/drawing/editing/edits";
import { isErrorEdge, waysOut } from "@/features/drawing/graph/errorEdges";
import { ACCESS_LABELS, type FlowEdge } from "@/features/drawing/graph/flow";
import {
  findNode,
  useCanvas,
  useNodeName,
  useViewOnly,
} from "@/features/drawing/store/canvasStore";
import type { EdgeOf } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { Options, Select } from "@/shared/ui/Fields";
import { Section, SidePanel } from "@/shared/ui/SidePanel";
import { Switch } from "@/shared/ui/Switch";
import { WayOutOptions } from "../settings/WayOutOptions";
import { Editable } from "./Editable";

export function EdgeInspector({ edge }: { edge: FlowEdge }) {
  const { id, source, target, data } = edge;
  const from = useNodeName(source);
  const to = useNodeName(target);
  const viewOnly = useViewOnly();
  const { spec } = data;
  const sender = useCanvas((canvas) => findNode(canvas, source));
  const ways = waysOut(sender);

  return (
    <SidePanel
      label="Inspector"
      heading={
        <span className="truncate">{`${from} ${spec.kind === "memory" ? "and" : "to"} ${to}`}</span>
      }
      actions={
        !viewOnly && (
          <IconButton label="Delete connection" onClick={() => removeNodeOrEdge(id)}>
            <Trash2 />
          </IconButton>
        )
      }
      onClose={() => select(null)}
    >
      <Editable>
        <Section>
          {spec.kind === "memory" ? (
            <MemoryAccess
              agent={from}
              spec={spec}
              onChange={(change) => replaceEdge(id, { ...spec, ...change })}
            />
          ) : sender && ways.length > 1 ? (
            <Select
              label={sender.kind === "branch" ? "Case" : "Taken"}
              hint={
                isErrorEdge(edge, sender)
                  ? `${to} takes over when ${from} has failed for good, and gets the cause. The other edges from ${from} are then not taken.`
                  : sender.kind === "branch"
                    ? `${to} gets the text when ${from} takes this case.`
                    : `${to} waits for ${from} to finish, and gets its text.`
              }
              value={ways.includes(spec.case ?? "") ? (spec.case ?? "") : ""}
              onChange={({ target }) =>
                replaceEdge(id, { ...spec, case: target.value || undefined })
              }
            >
              {sender.kind === "branch" && (
                <option value="" disabled>
                  Choose a case…
                </option>
              )}
              <WayOutOptions from={sender} />
            </Select>
          ) : (
            <p className="text-muted">
              {to} waits for {from} to finish, and gets its text.
            </p>
          )}
        </Section>
      </Editable>
    </SidePanel>
  );
}

interface MemoryAccessProps {
  agent: string;
  spec: EdgeOf<"memory">;
  onChange: (change: Partial<EdgeOf<"memory">>) => void;
}

function MemoryAccess({ agent, spec, onChange }: MemoryAccessProps) {
  return (
    <>
      <Select
        label="Access"
        hint={`Reading gives ${agent} relevant facts before it answers. Writing saves facts from its answer.`}
        value={spec.access ?? "read_write"}
        onChange={(event) => onChange({ access: event.target.value as keyof typeof ACCESS_LABELS })}
      >
        <Options labels={ACCESS_LABELS} />
      </Select>
      <Switch
        label="After writers"
        hint={`${agent} starts once the other writers have saved their facts, and gets those first.`}
        checked={spec.after_writers ?? false}
        onChange={(checked) => onChange({ after_writers: checked })}
      />
    </>
  );
}
