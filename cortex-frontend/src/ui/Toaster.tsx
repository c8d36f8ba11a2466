import { clsx } from "clsx";
import { CircleAlert, Database, X } from "lucide-react";
import { IconButton } from "./Button";
import { dismissToast, useToasts } from "./toasts";

/** Sits in the corner of the nearest positioned ancestor. */
export function Toaster() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <section
      aria-label="Notifications"
      className="absolute right-4 bottom-6 z-10 grid w-76 grid-cols-1 gap-2"
    >
      {toasts.map((toast) => {
        const failed = toast.tone === "error";
        return (
          <div
            key={toast.key}
            role={failed ? "alert" : undefined}
            className="floating flex animate-appear gap-2.5 py-2 pr-1.5 pl-3"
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
            <IconButton label="Dismiss" onClick={() => dismissToast(toast)} className="size-6!">
              <X className="size-3.5" />
            </IconButton>
          </div>
        );
      })}
    </section>
  );
}
