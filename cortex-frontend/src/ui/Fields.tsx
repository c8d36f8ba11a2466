import { useId, type ComponentProps, type ReactNode } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
  optional?: boolean;
}

interface FieldProps extends Labelled {
  children: (link: { id: string; "aria-describedby"?: string }) => ReactNode;
}

function Field({ label, hint, optional, children }: FieldProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="grid content-start gap-1.5">
      <div className="flex items-baseline justify-between">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-sm text-muted">Optional</span>}
      </div>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-sm text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, optional, ...props }: Labelled & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint} optional={optional}>
      {(link) => <input className="control" {...link} {...props} />}
    </Field>
  );
}

export function TextArea({
  label,
  hint,
  optional,
  ...props
}: Labelled & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint} optional={optional}>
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

export function Select({ label, hint, optional, ...props }: Labelled & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint} optional={optional}>
      {(link) => <select className="control h-8.5" {...link} {...props} />}
    </Field>
  );
}
