import { clsx } from "clsx";
import { useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useCanvas } from "@/canvas/canvasStore";
import { Field } from "@/ui/Fields";
import { bringIntoView } from "@/ui/focus";
import { complete, matching, typedAt, unknownIn, variablesFor, type Variable } from "./variables";

const MOST_CHARACTERS = 100_000;
const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface TemplateFieldProps {
  nodeId: string;
  label: string;
  placeholder?: string;
  /** One of several short fields, whose form explains variables once for all. */
  compact?: boolean;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

/** Text in which typing `{{` offers the variables that this node can use. */
export function TemplateField(props: TemplateFieldProps) {
  const { nodeId, label, placeholder, compact, hint, value, onChange } = props;
  const listId = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  const nodes = useCanvas((canvas) => canvas.nodes);
  const edges = useCanvas((canvas) => canvas.edges);
  const variables = useMemo(() => variablesFor({ nodes, edges }, nodeId), [nodes, edges, nodeId]);
  // Set by typing alone, so that moving through a finished variable opens nothing.
  const [caret, setCaret] = useState<number>();
  const [cursor, setCursor] = useState(0);

  const unknown = unknownIn(value, variables);
  const typed = caret === undefined ? undefined : typedAt(value, caret);
  const offered = typed === undefined ? [] : matching(variables, typed);
  const active = offered.at(cursor % offered.length);

  function choose({ key }: Variable) {
    const completed = complete(value, caret ?? 0, key);
    flushSync(() => {
      onChange(completed.text);
      setCaret(undefined);
    });
    area.current?.setSelectionRange(completed.caret, completed.caret);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    const step = ARROW_STEPS[event.key];
    if (step) setCursor(cursor + step);
    else if (event.key === "Enter" || event.key === "Tab") choose(active);
    else if (event.key === "Escape") setCaret(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <Field label={label} hint={compact && unknown.length === 0 ? hint : hintFor(unknown)}>
      {(link) => (
        <div className="relative">
          <textarea
            {...link}
            ref={area}
            rows={compact ? 1 : 4}
            maxLength={MOST_CHARACTERS}
            placeholder={placeholder}
            aria-autocomplete="list"
            aria-controls={active && listId}
            aria-activedescendant={active && `${listId}-${active.key}`}
            value={value}
            onChange={({ target }) => {
              onChange(target.value);
              setCaret(target.selectionStart);
              setCursor(0);
            }}
            onSelect={({ currentTarget: { selectionStart } }) =>
              setCaret((typedTo) => (typedTo === selectionStart ? typedTo : undefined))
            }
            onBlur={() => setCaret(undefined)}
            onKeyDown={onKeyDown}
            className={clsx(
              "control field-sizing-content max-h-72",
              compact ? "resize-none" : "min-h-24",
            )}
          />
          {active && (
            <ul
              id={listId}
              role="listbox"
              aria-label="Variables"
              // The text keeps the focus, and so its caret.
              onMouseDown={(event) => event.preventDefault()}
              className="floating absolute inset-x-0 top-full z-10 mt-1 max-h-52 overflow-y-auto p-1"
            >
              {offered.map((variable, index) => (
                <li
                  key={variable.key}
                  id={`${listId}-${variable.key}`}
                  ref={variable === active ? bringIntoView : undefined}
                  role="option"
                  aria-selected={variable === active}
                  onPointerMove={() => setCursor(index)}
                  onClick={() => choose(variable)}
                  className="flex h-8 cursor-pointer items-center justify-between gap-2 rounded-lg px-2 aria-selected:bg-wash"
                >
                  <span className="truncate">{variable.name}</span>{" "}
                  <code className="truncate text-xs text-muted">{`{{${variable.key}}}`}</code>
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </Field>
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
      Type <code>{"{{"}</code> to quote the input, the subject or an earlier node.
    </>
  );
}
