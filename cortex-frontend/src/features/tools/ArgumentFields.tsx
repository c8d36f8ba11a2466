import type { ComponentType } from "react";
import { isRecord } from "@/shared/format/json";
import { NumberField, useTyped } from "@/shared/ui/DraftFields";
import { Select, TextArea, TextField } from "@/shared/ui/Fields";
import { Switch } from "@/shared/ui/Switch";
import { fits, type Arguments, type Parameter } from "./parameters";

export interface TextProps {
  label: string;
  hint?: string;

  placeholder?: string;
  value: string;
  onChange: (value: string) => void;
}

function PlainText({ onChange, ...props }: TextProps) {
  return (
    <TextArea
      {...props}
      rows={1}
      className="control field-sizing-content max-h-72 resize-none"
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

const hintOf = (parameter?: Parameter) =>
  parameter?.kind === "lines" ? `One on each line. ${parameter.hint ?? ""}` : parameter?.hint;

interface ArgumentFieldsProps {
  parameters: Parameter[];
  value: Arguments;
  /** The field for strings. */
  text?: ComponentType<TextProps>;
  /** The value is undefined when its field is emptied. */
  onChange: (name: string, value: unknown) => void;
}

export function ArgumentFields({ parameters, value, text, onChange }: ArgumentFieldsProps) {
  return parameters.map((parameter, index) => (
    <ArgumentField
      key={parameter.name}
      parameter={parameter}
      hint={hintOf(parameter) === hintOf(parameters[index - 1]) ? undefined : hintOf(parameter)}
      value={value[parameter.name] ?? undefined}
      text={text}
      onChange={(next) => onChange(parameter.name, next)}
    />
  ));
}

interface ArgumentFieldProps {
  parameter: Parameter;
  /** Absent when the field above has said the same. */
  hint?: string;
  value: unknown;
  text?: ComponentType<TextProps>;
  onChange: (value: unknown) => void;
}

function ArgumentField(props: ArgumentFieldProps) {
  const { parameter, hint, value, text: Text = PlainText, onChange } = props;
  const { label, required, fallback, choices, min, max } = parameter;
  const kind = fits(parameter, value) ? parameter.kind : "json";
  const preset = ["string", "number"].includes(typeof fallback) ? String(fallback) : "";
  const shared = { label, hint, placeholder: required ? "Required" : preset };

  switch (kind) {
    case "text":
      return (
        <Text
          {...shared}
          value={String(value ?? "")}
          // An emptied field is sent as "" only if that is the tool's default. Otherwise it is left
          // out.
          onChange={(typed) => onChange(typed || (fallback === "" ? "" : undefined))}
        />
      );
    case "moment":
      return (
        <TextField
          label={label}
          type="datetime-local"
          required
          max="9999-12-31T23:59"
          value={String(value ?? "").slice(0, 16)}
          onChange={({ target }) => onChange(target.value)}
        />
      );
    case "lines":
      return <Lines {...shared} text={Text} value={value as string[]} onChange={onChange} />;
    case "integer":
    case "number":
      return (
        <NumberField
          {...shared}
          min={min}
          max={max}
          fractions={kind === "number"}
          value={value as number | undefined}
          onChange={onChange}
        />
      );
    case "switch":
      return (
        <Switch
          label={label}
          hint={hint}
          checked={Boolean(value ?? fallback)}
          onChange={onChange}
        />
      );
    case "choice":
      return (
        <Select
          label={label}
          hint={hint}
          value={String(value ?? "")}
          onChange={({ target }) => onChange(target.value || undefined)}
        >
          <option value="">
            {required ? "Choose…" : preset ? `Default (${preset})` : "Not set"}
          </option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </Select>
      );
    case "json":
      return <JsonField label={label} hint={hint} value={value} onChange={onChange} />;
  }
}

type LinesProps = Omit<TextProps, "value" | "onChange"> & {
  text: ComponentType<TextProps>;
  value?: string[];
  onChange: (value?: string[]) => void;
};

function Lines({ text: Text, value = [], onChange, ...props }: LinesProps) {
  const [text, keep] = useTyped(value.join("\n"));
  return (
    <Text
      {...props}

      value={text}
      onChange={(typed) => {
        const lines = typed.split("\n").flatMap((line) => line.trim() || []);
        keep(typed, lines.join("\n"));
        onChange(lines.length > 0 ? lines : undefined);
      }}
    />
  );
}

interface JsonFieldProps {
  label: string;
  hint?: string;
  value: unknown;
  /** It takes nothing but an object. */
  whole?: boolean;
  onChange: (value: unknown) => void;
}

const printed = (value: unknown) => JSON.stringify(value, null, 2) ?? "";

function readJson(text: string, whole?: boolean): { value?: unknown; fault?: string } {
  if (!text.trim()) return { value: whole ? {} : undefined };
  try {
    const value: unknown = JSON.parse(text);
    return whole && !isRecord(value) ? { fault: "Write an object, in braces." } : { value };
  } catch {
    return { fault: "This isn’t valid JSON." };
  }
}

export function JsonField({ label, hint = "", value, whole, onChange }: JsonFieldProps) {
  const [text, keep] = useTyped(printed(value));
  const { fault } = readJson(text, whole);
  return (
    <TextArea
      label={label}
      hint={`As JSON. ${hint}`}
      error={fault && `${fault} The last valid value stays in use.`}
      spellCheck={false}
      className="control field-sizing-content max-h-96 min-h-16 font-mono text-sm"
      value={text}
      onChange={({ target }) => {
        const read = readJson(target.value, whole);
        target.setCustomValidity(read.fault ?? "");
        keep(target.value, printed(read.fault ? value : read.value));
        if (!read.fault) onChange(read.value);
      }}
    />
  );
}
