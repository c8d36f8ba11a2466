import { clsx } from "clsx";
import { CircleAlert, Database, Info, X } from "lucide-react";
import { Button, IconButton } from "./Button";
import { dismissToast, useToasts, type Toast } from "./toasts";

const ICONS = {
  error: <CircleAlert className="mt-0.5 text-error" />,
  info: <Info className="mt-0.5 text-muted" />,
  memory: <Database className="mt-0.5 text-memory" />,
};

/** Sits in the corner of the nearest positioned ancestor. */
export function Toaster() {
  const toasts = useToasts((state) => state.toasts);
  const cards = (spoken: boolean) =>
    toasts
      .filter(({ undo, tone }) => (Boolean(undo) || tone === "info") === spoken)
      .map((toast) => <ToastCard key={toast.key} toast={toast} />);

  return (
    <section
      aria-label="Notifications"
      className="toaster absolute right-4 bottom-6 z-10 w-80 max-w-[calc(100%-2rem)] max-sm:z-30"
    >
      {cards(false)}
      {/* Answers to the user are read out. What agents remember as they go would be a flood. */}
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
      {ICONS[toast.tone]}
      <div className="min-w-0 flex-1">
        <p className="font-medium">{toast.title}</p>
        <p className={clsx("text-sm text-muted", !failed && !toast.lasting && "truncate")}>
          {toast.detail}
        </p>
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
