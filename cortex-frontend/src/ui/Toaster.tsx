import { clsx } from "clsx";
import { CircleAlert, Database, X } from "lucide-react";
import { Button, IconButton } from "./Button";
import { dismissToast, useToasts, type Toast } from "./toasts";

/** Sits in the corner of the nearest positioned ancestor. */
export function Toaster() {
  const toasts = useToasts((state) => state.toasts);
  const cards = (undoable: boolean) =>
    toasts
      .filter(({ undo }) => Boolean(undo) === undoable)
      .map((toast) => <ToastCard key={toast.key} toast={toast} />);

  return (
    <section aria-label="Notifications" className="absolute right-4 bottom-6 z-10 w-80">
      {cards(false)}
      {/* An offer to undo is read out. What agents remember as they go would be a flood. */}
      <div aria-live="polite">{cards(true)}</div>
    </section>
  );
}

function ToastCard({ toast }: { toast: Toast }) {
  const failed = toast.tone === "error";
  return (
    <div
      role={failed ? "alert" : undefined}
      className="floating mt-2 flex animate-appear gap-2.5 py-2 pr-1.5 pl-3"
    >
      {failed ? (
        <CircleAlert className="mt-0.5 text-error" />
      ) : (
        <Database className="mt-0.5 text-memory" />
      )}
      <div className="min-w-0 flex-1">
        <p className="font-medium">{toast.title}</p>
        <p className={clsx("text-sm text-muted", !failed && "truncate")}>{toast.detail}</p>
      </div>
      {toast.undo && (
        <Button
          className="-mr-1.5 h-6! px-2! text-sm"
          onClick={() => {
            dismissToast(toast);
            toast.undo?.();
          }}
        >
          Undo
        </Button>
      )}
      <IconButton label="Hide notification" onClick={() => dismissToast(toast)} className="size-6!">
        <X className="size-3.5" />
      </IconButton>
    </div>
  );
}
