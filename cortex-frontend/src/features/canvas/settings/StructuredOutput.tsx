import { useState } from "react";
import { create } from "zustand";
import { configure } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { NodeOf } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { DraftField } from "@/shared/ui/DraftFields";
import { Select, TextArea } from "@/shared/ui/Fields";
import { Notice } from "@/shared/ui/Notice";
import { Segmented } from "@/shared/ui/Segmented";
import { Section } from "@/shared/ui/SidePanel";
import { Switch } from "@/shared/ui/Switch";
import {
  choicesOf,
  FIELD_TYPES,
  fieldsOf,
  readSchema,
  typeOf,
  withFields,
  type FieldType,
  type Schema,
  type SchemaField,
} from "./outputSchema";
import { numberedName, RowList } from "./RowList";

const VIEWS = ["Fields", "JSON Schema"] as const;
const FIRST_SCHEMA = withFields({}, [{ name: "answer", schema: FIELD_TYPES.Text }]);

interface Kept {
  /** The text being typed, and the saved schema that it belongs to. */
  draft?: { text: string; over: Schema };
  /** The schema from before the switch was turned off. */
  shelved?: Schema;
}

/** By canvas and node, so that closing the inspector loses nothing that couldn't be saved. */
const useKept = create<Record<string, Kept>>(() => ({}));

export function StructuredOutput({ spec }: { spec: NodeOf<"agent"> }) {
  const key = useCanvas((canvas) => `${canvas.id}/${spec.id}`);
  const kept = useKept((all) => all[key]);
  const keep = (change: Kept) => useKept.setState({ [key]: { ...kept, ...change } });
  const save = (output_schema?: Schema) => configure(spec, { output_schema });

  const schema = spec.config?.output_schema ?? undefined;
  const fields = schema && fieldsOf(schema);
  const typed = kept?.draft?.text;
  const fault = typed === undefined ? undefined : readSchema(typed).fault;
  // Valid text is replaced by a later change, such as an undo. Invalid text stays.
  const text = fault || kept?.draft?.over === schema ? typed : undefined;
  const [view, setView] = useState<(typeof VIEWS)[number]>(
    fault || (schema && !fields) ? "JSON Schema" : "Fields",
  );

  return (
    <Section>
      <Switch
        label="Structured output"
        hint="The answer is checked JSON, whose fields a branch can test."
        checked={schema !== undefined}
        onChange={(on) => {
          keep({ shelved: schema });
          save(on ? (kept?.shelved ?? FIRST_SCHEMA) : undefined);
        }}
      />
      {schema && <Segmented label="Schema view" options={VIEWS} value={view} onChange={setView} />}
      {schema && view === "JSON Schema" && (
        <TextArea
          label="Schema"
          spellCheck={false}
          className="control field-sizing-content max-h-96 min-h-32 font-mono text-sm"
          value={text ?? JSON.stringify(schema, null, 2)}
          error={fault && `${fault} The last valid schema stays in use.`}
          onChange={({ target: { value } }) => {
            const read = readSchema(value).schema;
            keep({ draft: { text: value, over: read ?? schema } });
            if (read) save(read);
          }}
        />
      )}
      {schema && fault && (
        <Button onClick={() => keep({ draft: undefined })}>Discard the unfinished JSON</Button>
      )}
      {schema &&
        view === "Fields" &&
        (fields ? (
          <Fields fields={fields} onChange={(changed) => save(withFields(schema, changed))} />
        ) : (
          <Notice>This schema has nested or optional parts. Edit it as JSON Schema.</Notice>
        ))}
    </Section>
  );
}

interface FieldsProps {
  fields: SchemaField[];
  onChange: (fields: SchemaField[]) => void;
}

function Fields({ fields, onChange }: FieldsProps) {
  const names = fields.map(({ name }) => name);
  return (
    <RowList
      noun="field"
      rows={fields}
      onAdd={() =>
        onChange([...fields, { name: numberedName("field_", names), schema: FIELD_TYPES.Text }])
      }
      onReorder={onChange}
      onRemove={(index) => onChange(fields.filter((_, at) => at !== index))}
    >
      {(field, index) => (
        <FieldForm
          field={field}
          taken={names.filter((_, at) => at !== index)}
          onChange={(changed) => onChange(fields.map((old, at) => (at === index ? changed : old)))}
        />
      )}
    </RowList>
  );
}

interface FieldFormProps {
  field: SchemaField;
  taken: string[];
  onChange: (field: SchemaField) => void;
}

const splitChoices = (text: string) => [
  ...new Set(text.split(",").flatMap((choice) => choice.trim() || [])),
];

function FieldForm({ field: { name, schema }, taken, onChange }: FieldFormProps) {
  const type = typeOf(schema);
  const change = (next: Schema) => onChange({ name, schema: next });

  function faultInName(text: string) {
    if (!text) return "Give it a name.";
    return taken.includes(text) ? "Another field has this name." : undefined;
  }

  return (
    <>
      <div className="grid grid-cols-2 gap-2">
        <DraftField
          label="Field name"
          value={name}
          faultIn={faultInName}
          onChange={(renamed) => onChange({ name: renamed, schema })}
        />
        <Select
          label="Type"
          value={type}
          onChange={({ target }) =>
            change({ ...FIELD_TYPES[target.value as FieldType], description: schema.description })
          }
        >
          {Object.keys(FIELD_TYPES).map((option) => (
            <option key={option}>{option}</option>
          ))}
        </Select>
      </div>
      {type === "Choice" && (
        <DraftField
          label="Choices"
          hint="Separated by commas."
          value={choicesOf(schema).join(", ")}
          faultIn={(text) => (splitChoices(text).length > 0 ? undefined : "Give at least one.")}
          tidy={(text) => splitChoices(text).join(", ")}
          onChange={(text) => change({ ...schema, enum: splitChoices(text) })}
        />
      )}
      <input
        aria-label="Description"
        placeholder="Description for the model (optional)"
        className="control"
        value={typeof schema.description === "string" ? schema.description : ""}
        onChange={({ target }) => change({ ...schema, description: target.value || undefined })}
      />
    </>
  );
}
