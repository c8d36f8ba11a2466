import { Autocomplete } from "@base-ui/react/autocomplete";
import { clsx } from "clsx";
import { useState, type ComponentProps, type ReactNode } from "react";
import { Field, type TextField } from "./Fields";
import { IN_WINDOW, POPUP_STYLE, useLayerHost } from "./layers";

const MOST_SUGGESTED = 100;

interface SuggestionListProps<Item> {
  label: string;
  children: (item: Item) => ReactNode;
}

/** The popup of the `Autocomplete.Root` around it. */
export function SuggestionList<Item>({ label, children }: SuggestionListProps<Item>) {
  return (
    <Autocomplete.Portal container={useLayerHost()}>
      <Autocomplete.Positioner {...IN_WINDOW} align="start">
        <Autocomplete.Popup className={clsx(POPUP_STYLE, "flex w-(--anchor-width) flex-col")}>
          <Autocomplete.List
            aria-label={label}
            className="max-h-52 scroll-py-1 overflow-y-auto p-1"
          >
            {children}
          </Autocomplete.List>
        </Autocomplete.Popup>
      </Autocomplete.Positioner>
    </Autocomplete.Portal>
  );
}

type SuggestFieldProps = Pick<
  ComponentProps<typeof TextField>,
  "label" | "hint" | "optional" | "placeholder" | "required"
> & {
  aside?: ReactNode;
  value: string;
  suggestions: string[];
  onChange: (value: string) => void;
};

/** A name that can be typed, or chosen from a list. */
export function SuggestField(props: SuggestFieldProps) {
  const { value, suggestions, placeholder, required, onChange, ...field } = props;
  const [wanted, setWanted] = useState(false);
  const [typing, setTyping] = useState(false);
  // A name that was chosen is no search, and would hide all the others.
  const search = !typing && suggestions.includes(value) ? "" : value.trim().toLowerCase();
  const offered = suggestions
    .filter((name) => name !== value && name.toLowerCase().includes(search))
    .slice(0, MOST_SUGGESTED);
  const open = wanted && offered.length > 0;

  return (
    <Autocomplete.Root
      mode="none"
      items={offered}
      value={value}
      onValueChange={onChange}
      open={open}
      onOpenChange={setWanted}
      openOnInputClick
    >
      <Field {...field}>
        {(link) => (
          <Autocomplete.Input
            {...link}
            maxLength={200}
            placeholder={placeholder}
            required={required}
            className="control"
            onInput={() => setTyping(true)}
            onClick={() => setTyping(false)}
            onBlur={() => setWanted(false)}
            onKeyDown={(event) => {
              if (event.key !== "Escape") return;
              // It closes the list, or else the dialog or panel. It never empties the field.
              event.preventBaseUIHandler();
              setWanted(false);
              if (!open) return;
              event.preventDefault();
              event.stopPropagation();
            }}
          />
        )}
      </Field>
      <SuggestionList label="Suggestions">
        {(name: string) => (
          <Autocomplete.Item key={name} value={name} className="option h-8">
            <span className="truncate">{name}</span>
          </Autocomplete.Item>
        )}
      </SuggestionList>
    </Autocomplete.Root>
  );
}
