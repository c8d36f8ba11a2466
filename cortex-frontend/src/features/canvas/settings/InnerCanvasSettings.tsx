import { skipToken, useQuery } from "@tanstack/react-query";
import { ArrowUpRight } from "lucide-react";
import { configure } from "@/features/drawing/editing/edits";
import { allCanvases, fetchCanvas } from "@/features/drawing/saving/queries";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { NodeOf } from "@/shared/api/types";
import { canvasPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { NumberField } from "@/shared/ui/DraftFields";
import { Select } from "@/shared/ui/Fields";
import { Notice } from "@/shared/ui/Notice";
import { Section } from "@/shared/ui/SidePanel";
import { SuggestField } from "@/shared/ui/Suggestions";
import { Switch } from "@/shared/ui/Switch";
import { DEFAULT_CAPS, DEFAULT_CONCURRENCY, type InnerCanvasSpec } from "../nodes/innerCanvas";
import { ConditionFields, NEW_CONDITION, useFieldsReaching } from "./ConditionFields";
import { NodeModel } from "./NodeModel";
import { fieldsReaching } from "./outputSchema";
import { OptionsByWorkspace, PrivateRunsNote } from "./PrivateRunsNote";

interface LoopProps {
  spec: NodeOf<"loop">;
}

export function InnerCanvasSettings({ spec }: { spec: InnerCanvasSpec }) {
  return (
    <>
      <CanvasChoice spec={spec} />
      {spec.kind === "loop" && <LoopSettings spec={spec} />}
    </>
  );
}

function CanvasChoice({ spec }: { spec: InnerCanvasSpec }) {
  const ownId = useCanvas((canvas) => canvas.id);
  const { data: canvases, error, refetch } = useQuery(allCanvases);
  const chosen = spec.config?.canvas_id ?? "";
  const offered = canvases?.filter(({ id }) => id !== ownId || id === chosen);
  const exists = offered?.some(({ id }) => id === chosen);

  return (
    <Section>
      <Select
        label="Canvas to run"
        hint={
          offered?.length === 0
            ? "You have no other canvas yet. Build the steps on a new one, then choose it here."
            : "Its input is the text that reaches this node, and its output goes on from here."
        }
        value={chosen}
        onChange={({ target }) => configure(spec, { canvas_id: target.value || undefined })}
      >
        <option value="">Choose a canvas…</option>
        <OptionsByWorkspace things={offered ?? []} />
        {chosen && !exists && (
          <option value={chosen} disabled>
            {canvases ? "A canvas that you can’t reach" : "Loading…"}
          </option>
        )}
      </Select>
      <PrivateRunsNote chosen={offered?.find(({ id }) => id === chosen)} />
      {error && (
        <Notice tone="error" actions={<Button onClick={() => refetch()}>Retry</Button>}>
          {error.message}
        </Notice>
      )}
      {exists && (
        <ButtonLink href={canvasPath(chosen)}>
          Open that canvas <ArrowUpRight className="size-3.5" />
        </ButtonLink>
      )}
    </Section>
  );
}

function LoopSettings({ spec }: LoopProps) {
  const mode = spec.config?.mode ?? "until";
  return (
    <Section>
      <Select
        label="Repeat"
        value={mode}
        onChange={({ target }) => configure(spec, { mode: target.value as typeof mode })}
      >
        <option value="until">In rounds, each building on the last</option>
        <option value="each">Once for each item</option>
      </Select>
      <NumberField
        label={mode === "until" ? "Most rounds" : "Most items"}
        hint={mode === "until" ? "It stops here at the latest." : "More items fail the loop."}
        placeholder={String(DEFAULT_CAPS[mode])}
        min={1}
        max={1_000}
        value={spec.config?.max_rounds}
        onChange={(max_rounds) => configure(spec, { max_rounds })}
      />
      {mode === "until" ? <Until spec={spec} /> : <ForEach spec={spec} />}
    </Section>
  );
}

function useOutputFields(canvasId?: string | null) {
  const { data } = useQuery({
    queryKey: ["canvas-graph", canvasId],
    queryFn: canvasId ? () => fetchCanvas(canvasId) : skipToken,
  });
  const outputs = data?.graph.nodes?.filter(({ kind }) => kind === "output").map(({ id }) => id);
  return data && outputs ? fieldsReaching(data.graph, outputs) : [];
}

function Until({ spec }: LoopProps) {
  const { until, canvas_id } = spec.config ?? {};
  const fields = useOutputFields(canvas_id);
  return (
    <>
      <Switch
        label="Stop on a condition"
        hint="Tested on each round’s output."
        checked={Boolean(until)}
        onChange={(on) => configure(spec, { until: on ? NEW_CONDITION : undefined })}
      />
      {until && (
        <div className="grid grid-cols-1 gap-2 rounded-xl border bg-canvas p-3">
          <ConditionFields
            condition={until}
            fields={fields}
            onChange={(changed) => configure(spec, { until: changed })}
          />
        </div>
      )}
      {until?.op === "model" && <NodeModel spec={spec} />}
    </>
  );
}

function ForEach({ spec }: LoopProps) {
  return (
    <>
      <SuggestField
        label="Field with the items"
        optional
        hint="Without one, the items are those of a JSON list, or else the lines of the text."
        suggestions={useFieldsReaching(spec.id)}
        value={spec.config?.items_field ?? ""}
        onChange={(field) => configure(spec, { items_field: field || undefined })}
      />
      <NumberField
        label="Items at a time"
        placeholder={String(DEFAULT_CONCURRENCY)}
        min={1}
        max={16}
        value={spec.config?.concurrency}
        onChange={(concurrency) => configure(spec, { concurrency })}
      />
    </>
  );
}
