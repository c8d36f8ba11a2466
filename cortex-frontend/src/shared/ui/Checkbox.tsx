import { createContext, use, type ComponentProps } from "react";

/** False round a table whose reader could do nothing with a selection. */
export const Tickable = createContext(true);

interface TickProps extends ComponentProps<"input"> {
  label: string;
  /** It stands for several, of which only some are ticked. */
  partly?: boolean;
}

/** A table's checkbox, which stays above a link that covers its row. */
export function Tick({ label, partly = false, ...box }: TickProps) {
  if (!use(Tickable)) return null;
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
