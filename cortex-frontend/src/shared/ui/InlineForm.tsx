import type { ReactNode } from "react";
import { Notice } from "./Notice";
import { sendForm, watchField } from "./unsaved";
import { useAction } from "./useAction";

interface InlineFormProps<Result> {
  label?: string;
  className?: string;
  /** Given a way to read each field by its name. */
  submit: (field: (name: string) => string) => Promise<Result>;
  /** Empty the fields once it has succeeded. */
  resets?: boolean;
  /** Shown once it has succeeded. */
  outcome?: (result: Result) => ReactNode;
  children: (busy: boolean) => ReactNode;
}

/** A form that stays on its page, and says under itself how sending it went. */
export function InlineForm<Result>(props: InlineFormProps<Result>) {
  const { label, className = "grid gap-4", submit, resets, outcome, children } = props;
  const sending = useAction({
    mutationFn(form: HTMLFormElement) {
      const fields = new FormData(form);
      return sendForm(form, () => submit((name) => String(fields.get(name) ?? "")));
    },
    gcTime: 0, // It may hold a password.
  });
  return (
    <form
      aria-label={label}
      className="grid grid-cols-1 gap-3"
      onFocus={watchField}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        sending.mutate(form, { onSuccess: () => resets && form.reset() });
      }}
    >
      <div className={className}>{children(sending.isPending)}</div>
      {sending.error && <Notice tone="error">{sending.error.message}</Notice>}
      {sending.isSuccess && outcome?.(sending.data)}
    </form>
  );
}
