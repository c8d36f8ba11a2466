import { clsx } from "clsx";
import type { ReactNode } from "react";

interface SegmentedProps<Value> {
  label: string;
  options: readonly Value[];
  icons?: Record<string, ReactNode>;
  /** Otherwise each is capitalised. */
  asWritten?: boolean;
  value: Value;
  onChange: (value: Value) => void;
}

/** A choice of one among a few, all in view. */
export function Segmented<Value extends string>({
  label,
  options,
  icons,
  asWritten,
  value,
  onChange,
}: SegmentedProps<Value>) {
  return (
    <div role="group" aria-label={label} className="flex flex-wrap rounded-lg bg-wash p-0.5">
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className={clsx(
            "flex h-7 flex-1 items-center justify-center gap-1.5 rounded-md px-3 text-sm whitespace-nowrap font-medium text-muted aria-pressed:bg-raised aria-pressed:text-text aria-pressed:shadow-card",
            !asWritten && "capitalize",
          )}
        >
          {icons?.[option]} {option}
        </button>
      ))}
    </div>
  );
}
