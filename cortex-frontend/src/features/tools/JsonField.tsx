import type { ComponentType } from "react";
import { isRecord } from "@/shared/format/json";
import { useTyped } from "@/shared/ui/DraftFields";
import { TextArea } from "@/shared/ui/Fields";
import type { TextProps } from "./textProps";

const ONE_VARIABLE = /^\{\{[^{}\n"]+\}\}$/;
const STRING_OR_VARIABLE = /"(?:[^"\\]|\\.)*"|\{\{[^{}\n"]+\}\}/g;

/** A field that stands alone in quotes keeps its type, so `{"n": {{sum}}}` means the same. */
function withQuotedVariables(text: string) {
  return text.replace(STRING_OR_VARIABLE, (part) => (part.startsWith('"') ? part : `"${part}"`));
}

interface JsonFieldProps {
  label: string;
  hint?: string;
  value: unknown;
  /** It takes nothing but an object. */
  whole?: boolean;
  /** A field for text with `{{variables}}`. With it, one variable can stand for all the JSON. */
  template?: ComponentType<TextProps>;
  onChange: (value: unknown) => void;
}

export function JsonField(props: JsonFieldProps) {
  const { label, hint = "", value, whole, template: Template, onChange } = props;
  const isVariable = (text: unknown) =>
    Boolean(Template) && !whole && typeof text === "string" && ONE_VARIABLE.test(text);
  const printed = (shown: unknown) =>
    isVariable(shown) ? String(shown) : (JSON.stringify(shown, null, 2) ?? "");

  function read(typed: string): { value?: unknown; fault?: string } {
    const text = typed.trim();
    if (!text) return { value: whole ? {} : undefined };
    if (isVariable(text)) return { value: text };
    try {
      const value: unknown = JSON.parse(Template ? withQuotedVariables(text) : text);
      return whole && !isRecord(value) ? { fault: "Write an object, in braces." } : { value };
    } catch {
      return { fault: "This isn’t valid JSON." };
    }
  }

  const [text, keep] = useTyped(printed(value));
  const { fault } = read(text);

  function change(typed: string) {
    const next = read(typed);
    keep(typed, printed(next.fault ? value : next.value));
    if (!next.fault) onChange(next.value);
  }

  const shared = {
    label,
    hint: `As JSON. ${hint}`,
    error: fault && `${fault} The last valid value stays in use.`,
    value: text,
  };
  if (Template) return <Template {...shared} code onChange={change} />;
  return (
    <TextArea
      {...shared}
      spellCheck={false}
      className="control field-sizing-content max-h-96 min-h-16 font-mono text-sm"
      onChange={({ target }) => {
        target.setCustomValidity(read(target.value).fault ?? "");
        change(target.value);
      }}
    />
  );
}
