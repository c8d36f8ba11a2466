import { clsx } from "clsx";
import { Braces } from "lucide-react";
import { useState, type ComponentType } from "react";
import { NumberField, useTyped } from "@/shared/ui/DraftFields";
import { Select, TextArea, TextField } from "@/shared/ui/Fields";
import { Switch } from "@/shared/ui/Switch";
import { JsonField } from "./JsonField";
import { fits, type Arguments, type Parameter } from "./parameters";
import type { TextProps } from "./textProps";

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
  /** A field for text with `{{variables}}`. With it, any argument can be a variable. */
  template?: ComponentType<TextProps>;
  /** The value is undefined when its field is emptied. */
  onChange: (name: string, value: unknown) => void;
}

export function ArgumentFields({ parameters, value, template, onChange }: ArgumentFieldsProps) {
  const Field = template ? ValueOrVariable : ArgumentField;
  return parameters.map((parameter, index) => (
    <Field
      key={parameter.name}
      parameter={parameter}
      hint={hintOf(parameter) === hintOf(parameters[index - 1]) ? undefined : hintOf(parameter)}
      value={value[parameter.name] ?? undefined}
      template={template}
      onChange={(next) => onChange(parameter.name, next)}
    />
  ));
}

interface ArgumentFieldProps {
  parameter: Parameter;
  /** Absent when the field above has said the same. */
  hint?: string;
  value: unknown;
  template?: ComponentType<TextProps>;
  onChange: (value: unknown) => void;
}

/** A number, a switch, a choice or a list has a button that turns it into a field for a variable. */
function ValueOrVariable(props: ArgumentFieldProps) {
  const { parameter, hint, value, template: Text = PlainText, onChange } = props;
  const { kind, label } = parameter;
  // Also set by typing, so that the field stays while its braces are deleted.
  const [asked, setAsked] = useState(false);
  if (kind === "text" || kind === "json") return <ArgumentField {...props} />;

  const text = typeof value === "string" ? value : "";
  const isVariable = text.includes("{{") || (asked && (value ?? "") === text);
  return (
    <div className="relative">
      <button
        type="button"
        aria-label={`Use a variable for ${label}`}
        aria-pressed={isVariable}
        title={isVariable ? "Go back to a fixed value" : "Use a variable"}
        onClick={() => {
          setAsked(!isVariable);
          onChange(undefined);
        }}
        className={clsx(
          "absolute -top-0.5 grid size-6 place-items-center rounded-md text-muted hover:bg-wash hover:text-text aria-pressed:bg-wash aria-pressed:text-text",
          kind === "switch" && !isVariable ? "right-11" : "right-0",
        )}
      >
        <Braces className="size-3.5" />
      </button>
      {isVariable ? (
        <Text
          label={label}
          hint={hint && parameter.hint}
          placeholder="{{node.field}}"
          value={text}
          onChange={(typed) => {
            setAsked(true);
            onChange(typed || undefined);
          }}
        />
      ) : (
        <ArgumentField {...props} />
      )}
    </div>
  );
}

function ArgumentField(props: ArgumentFieldProps) {
  const { parameter, hint, value, template, onChange } = props;
  const Text = template ?? PlainText;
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
      return (
        <JsonField
          label={label}
          hint={hint}
          value={value}
          template={template}
          onChange={onChange}
        />
      );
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
