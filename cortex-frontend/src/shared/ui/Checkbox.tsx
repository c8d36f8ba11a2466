import { createContext, use, type ComponentProps } from "react";

/** Set to false around a table to hide its checkboxes, as for a viewer. */
export const ShowsCheckboxes = createContext(true);

interface CheckboxProps extends ComponentProps<"input"> {
  label: string;
  /** It stands for several, of which only some are ticked. */
  partly?: boolean;
}

/** A table's checkbox, which stays above a link that covers its row. */
export function Checkbox({ label, partly = false, ...box }: CheckboxProps) {
  if (!use(ShowsCheckboxes)) return null;
  return (
    <label className="relative z-1 grid size-6 cursor-pointer place-items-center">
      <input
        type="checkbox"
        aria-label={label}
        ref={(input) => {
          if (input) input.indeterminate = partly;
        }}
        className="size-3.5 cursor-pointer accent-memory"
        {...box}
      />
    </label>
  );
}
