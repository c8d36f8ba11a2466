import { Autocomplete } from "@base-ui/react/autocomplete";
import type { BaseUIEvent } from "@base-ui/react/types";
import { clsx } from "clsx";
import { use, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Field } from "@/shared/ui/Fields";
import { SuggestionList } from "@/shared/ui/Suggestions";
import {
  completeVariable,
  matchingVariables,
  typedAt,
  unknownVariables,
  Variables,
  type Variable,
} from "./variables";

const MOST_CHARACTERS = 100_000;
const LIST_KEYS = ["ArrowDown", "ArrowUp", "Enter"];

interface TemplateFieldProps {
  label: string;
  placeholder?: string;
  /** One of several short fields, whose form explains variables once for all. */
  compact?: boolean;
  /** It holds JSON. */
  code?: boolean;
  hint?: string;
  error?: string;
  value: string;
  onChange: (value: string) => void;
}

/** Text in which typing `{{` offers the variables that this node can use. */
export function TemplateField(props: TemplateFieldProps) {
  const { label, placeholder, compact, code, hint, error, value, onChange } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  const variables = use(Variables);
  // Set by typing alone, so that moving through a finished variable opens nothing.
  const [caret, setCaret] = useState<number>();
  const highlighted = useRef<Variable>(undefined);

  const unknown = unknownVariables(value, variables);
  const typed = caret === undefined ? undefined : typedAt(value, caret);
  const offered = typed === undefined ? [] : matchingVariables(variables, typed);
  const open = offered.length > 0;

  function choose({ key }: Variable) {
    const completed = completeVariable(value, caret ?? 0, key);
    flushSync(() => {
      onChange(completed.text);
      setCaret(undefined);
    });
    area.current?.setSelectionRange(completed.caret, completed.caret);
  }

  function onKeyDown(event: BaseUIEvent<KeyboardEvent>) {
    // All other keys do what they do in any text.
    if (!open || !LIST_KEYS.includes(event.key)) event.preventBaseUIHandler();
    if (!open || event.nativeEvent.isComposing) return;
    if (event.key === "Tab" && highlighted.current) choose(highlighted.current);
    else if (event.key === "Escape") setCaret(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <Autocomplete.Root
      mode="none"
      autoHighlight="always"
      keepHighlight
      items={offered}
      value={value}
      open={open}
      onItemHighlighted={(variable) => (highlighted.current = variable)}
    >
      <Field
        label={label}
        error={error}
        hint={compact && unknown.length === 0 ? hint : hintFor(unknown)}
      >
        {(link) => (
          <Autocomplete.Input
            {...link}
            render={<textarea ref={area} rows={compact ? 1 : 4} />}
            maxLength={MOST_CHARACTERS}
            placeholder={placeholder}
            spellCheck={!code}
            onChange={({ target }) => {
              onChange(target.value);
              setCaret(target.selectionStart ?? undefined);
            }}
            onSelect={({ currentTarget: { selectionStart } }) =>
              setCaret((typedTo) => (typedTo === selectionStart ? typedTo : undefined))
            }
            onBlur={() => setCaret(undefined)}
            onKeyDown={onKeyDown}
            className={clsx(
              "control field-sizing-content max-h-72",
              code ? "min-h-16 font-mono text-sm" : compact ? "resize-none" : "min-h-24",
            )}
          />
        )}
      </Field>
      <SuggestionList label="Variables">
        {(variable: Variable) => (
          <Autocomplete.Item
            key={variable.key}
            value={variable}
            onClick={() => choose(variable)}
            className="option grid! grid-cols-[minmax(0,1fr)_auto] gap-y-0! py-1"
          >
            <span className="truncate">{variable.name}</span>{" "}
            <span className="text-xs text-muted">{variable.type}</span>{" "}
            <span className="col-span-2 truncate text-xs text-muted">
              <code>{`{{${variable.key}}}`}</code>
              {variable.sample && ` · ${variable.sample}`}
            </span>
          </Autocomplete.Item>
        )}
      </SuggestionList>
    </Autocomplete.Root>
  );
}

function hintFor(unknown: string[]): ReactNode {
  if (unknown.length > 0) {
    return (
      <span className="text-text">
        <code>{unknown.join(" ")}</code> names no node that runs before this one, so it stays as it
        is written.
      </span>
    );
  }
  return (
    <>
      Type <code>{"{{"}</code> to quote the input, the subject, an earlier node or one of their
      fields.
    </>
  );
}
