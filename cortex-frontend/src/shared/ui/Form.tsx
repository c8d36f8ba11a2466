import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Notice } from "./Notice";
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
  onClose: () => void;
  children?: ReactNode;
}

export function Form(props: FormProps) {
  const { action, destructive, incomplete, drafted, submit, onClose, children } = props;
  const sending = useAction({ mutationFn: (form: HTMLFormElement) => sendForm(form, submit) });
  return (
    <form
      className="grid grid-cols-1 gap-3"
      onFocus={drafted ? undefined : watchField}
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate(event.currentTarget, { onSuccess: onClose });
      }}
    >
      {children}
      {sending.error && <Notice tone="error">{sending.error.message}</Notice>}
      <div className="flex justify-end gap-2">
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
