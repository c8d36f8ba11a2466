import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./ErrorNotice";
import { sendForm, watchField } from "./unsaved";
import { useAction } from "./useAction";

interface FormProps {
  /** The words on the button. */
  action: string;
  destructive?: boolean;
  incomplete?: boolean;
  /** Its text is kept as a draft, so the page can be left without a question. */
  drafted?: boolean;
  /** The form closes when this succeeds, and shows the error when it fails. */
  submit: () => Promise<unknown>;
  /** Follows success, unless the form was cancelled meanwhile. */
  onSent?: () => void;
  /** Something else to do with the fields once they are valid, which leaves the form open. */
  secondary?: { action: string; busy: boolean; perform: () => void };
  onClose: () => void;
  children?: ReactNode;
}

export function Form(props: FormProps) {
  const { action, destructive, incomplete, drafted, secondary, children } = props;
  const { submit, onSent, onClose } = props;
  const sending = useAction({ mutationFn: (form: HTMLFormElement) => sendForm(form, submit) });
  return (
    <form
      className="grid grid-cols-1 gap-3"
      onFocus={drafted ? undefined : watchField}
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate(event.currentTarget, {
          onSuccess() {
            onClose();
            onSent?.();
          },
        });
      }}
    >
      {children}
      {sending.error && <ErrorNotice error={sending.error} />}
      <div className="flex justify-end gap-2">
        {secondary && (
          <Button
            className="mr-auto"
            busy={secondary.busy}
            disabled={incomplete || sending.isPending}
            onClick={({ currentTarget }) => {
              if (!currentTarget.form?.reportValidity()) return;
              sending.reset();
              secondary.perform();
            }}
          >
            {secondary.action}
          </Button>
        )}
        <Button variant="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button
          type="submit"
          variant={destructive ? "destructive" : "primary"}
          busy={sending.isPending}
          disabled={incomplete}
        >
          {action}
        </Button>
      </div>
    </form>
  );
}

type FormDialogProps = FormProps & { title: string; description: string; narrow?: boolean };

export function FormDialog({ title, description, narrow = true, ...form }: FormDialogProps) {
  return (
    <Dialog narrow={narrow} title={title} description={description} onClose={form.onClose}>
      <Form {...form} />
    </Dialog>
  );
}
