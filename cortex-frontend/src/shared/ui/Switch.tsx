import { useId } from "react";

interface SwitchProps {
  label: string;
  hint?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, hint, checked, disabled, onChange }: SwitchProps) {
  const id = useId();
  return (
    <div className="grid shrink-0 grid-cols-[1fr_auto] items-center gap-x-2.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={checked}
        aria-describedby={hint && `${id}-hint`}
        disabled={disabled}
        onClick={() => onChange(!checked)}
        className="group h-5 w-9 rounded-full bg-edge p-0.5 transition-colors disabled:opacity-60 aria-checked:bg-memory"
      >
        <span className="block size-4 rounded-full bg-card shadow-card transition-transform group-aria-checked:translate-x-4" />
      </button>
      {hint && (
        <p id={`${id}-hint`} className="mt-0.5 text-sm text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}
