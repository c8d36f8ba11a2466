import { Trash2 } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { removeNodeOrEdge, replaceEdge, select } from "@/features/drawing/editing/edits";
import { exitsOf } from "@/features/drawing/graph/cases";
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
import { Editable } from "./Editable";

export function EdgeInspector({ edge: { id, source, target, data } }: { edge: FlowEdge }) {
  const from = useNodeName(source);
  const to = useNodeName(target);
  const viewOnly = useViewOnly();
  const { spec } = data;
  const exits = useCanvas(useShallow((canvas) => exitsOf(findNode(canvas, source))));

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
          ) : exits.length > 0 ? (
            <Select
              label="Case"
              hint={`${to} gets the text when ${from} takes this case.`}
              value={exits.includes(spec.case ?? "") ? (spec.case ?? "") : ""}
              onChange={({ target }) => replaceEdge(id, { ...spec, case: target.value })}
            >
              <option value="" disabled>
                Choose a case…
              </option>
              {exits.map((exit, index) => (
                <option key={index} value={exit}>
                  {exit}
                </option>
              ))}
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
