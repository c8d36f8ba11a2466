import { clsx } from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
  optional?: boolean;
  /** What is wrong with the value. It takes the hint's place. */
  error?: string;
}

interface FieldProps extends Labelled {
  /** At the far end of the label's line. */
  aside?: ReactNode;
  children: (link: { id: string; "aria-describedby"?: string; "aria-invalid"?: true }) => ReactNode;
}

export function Field({ label, hint, optional, error, aside, children }: FieldProps) {
  const id = useId();
  const hintId = hint || error ? `${id}-hint` : undefined;
  return (
    <div className="grid content-start gap-1.5">
      <div className="flex items-baseline justify-between">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-sm text-muted">Optional</span>}
        {aside}
      </div>
      {children({ id, "aria-describedby": hintId, "aria-invalid": error ? true : undefined })}
      {hintId && (
        <p id={hintId} className={clsx("text-sm", error ? "text-error" : "text-muted")}>
          {error ?? hint}
        </p>
      )}
    </div>
  );
}

export function TextField(all: Labelled & ComponentProps<"input">) {
  const { label, hint, optional, error, ...props } = all;
  return (
    <Field label={label} hint={hint} optional={optional} error={error}>
      {(link) => <input className="control" {...link} {...props} />}
    </Field>
  );
}

export function TextArea(all: Labelled & ComponentProps<"textarea">) {
  const { label, hint, optional, error, ...props } = all;
  return (
    <Field label={label} hint={hint} optional={optional} error={error}>
      {(link) => (
        <textarea
          rows={4}
          className="control field-sizing-content max-h-72 min-h-20"
          {...link}
          {...props}
        />
      )}
    </Field>
  );
}

export function Select(all: Labelled & ComponentProps<"select">) {
  const { label, hint, optional, error, ...props } = all;
  return (
    <Field label={label} hint={hint} optional={optional} error={error}>
      {(link) => <select className="control h-8.5" {...link} {...props} />}
    </Field>
  );
}

/** A select's options, from their labels by value. */
export const Options = ({ labels }: { labels: Record<string, string> }) =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
