import { useShallow } from "zustand/shallow";
import { CONDITION_TESTS } from "@/features/drawing/graph/cases";
import { toGraph } from "@/features/drawing/graph/flow";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { Condition } from "@/shared/api/types";
import { Select, TextField } from "@/shared/ui/Fields";
import { SuggestField } from "@/shared/ui/Suggestions";
import { fieldsReaching } from "./outputSchema";

const GROUPS = { text: "Text", number: "Number", model: "Meaning" };
const EXAMPLES = { text: "refund", number: "8", model: "the writer is angry" };

export const NEW_CONDITION: Condition = { op: "contains", value: "" };

export const useFieldsReaching = (nodeId: string) =>
  useCanvas(useShallow((canvas) => fieldsReaching(toGraph(canvas), [nodeId])));

interface ConditionFieldsProps {
  condition: Condition;
  /** The fields of the structured answers that it may be tested on. */
  fields: string[];
  onChange: (condition: Condition) => void;
}

export function ConditionFields({ condition, fields, onChange }: ConditionFieldsProps) {
  const { on } = CONDITION_TESTS[condition.op];
  const change = (part: Partial<Condition>) => onChange({ ...condition, ...part });

  return (
    <>
      <div className="grid grid-cols-[2fr_3fr] gap-2">
        <SuggestField
          label="Field"
          placeholder="Whole text"
          suggestions={fields}
          value={condition.field ?? ""}
          onChange={(field) => change({ field: field || undefined })}
        />
        <Select
          label="Test"
          value={condition.op}
          onChange={({ target }) => change({ op: target.value as Condition["op"] })}
        >
          {Object.entries(GROUPS).map(([group, title]) => (
            <optgroup key={group} label={title}>
              {Object.entries(CONDITION_TESTS)
                .filter(([, test]) => test.on === group)
                .map(([op, { words }]) => (
                  <option key={op} value={op}>
                    {words}
                  </option>
                ))}
            </optgroup>
          ))}
        </Select>
      </div>
      <TextField
        label={on === "model" ? "Description" : "Value"}
        placeholder={`Such as: ${EXAMPLES[on]}`}
        maxLength={2_000}
        value={String(condition.value ?? "")}
        onChange={({ target }) => change({ value: target.value })}
      />
      {on === "text" && (
        <label className="flex items-center gap-2 justify-self-start text-sm text-muted">
          <input
            type="checkbox"
            className="accent-text"
            checked={condition.match_case ?? false}
            onChange={({ target }) => change({ match_case: target.checked })}
          />
          Capital letters matter
        </label>
      )}
    </>
  );
}
