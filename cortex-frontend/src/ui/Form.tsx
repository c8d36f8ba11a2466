import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Notice } from "./Notice";

interface FormProps {
  /** The words on the button. */
  action: string;
  destructive?: boolean;
  incomplete?: boolean;
  /** The form closes when this succeeds, and shows the error when it fails. */
  submit: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

export function Form({ action, destructive, incomplete, submit, onClose, children }: FormProps) {
  const sending = useMutation({ mutationFn: submit });
  return (
    <form
      className="grid grid-cols-1 gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate(undefined, { onSuccess: onClose });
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

export function FormDialog({
  title,
  description,
  ...form
}: FormProps & { title: string; description: string }) {
  return (
    <Dialog narrow title={title} description={description} onClose={form.onClose}>
      <Form {...form} />
    </Dialog>
  );
}
