import { Toast as BaseToast } from "@base-ui/react/toast";
import { clsx } from "clsx";
import { CircleAlert, Database, Info, X } from "lucide-react";
import { Link } from "wouter";
import { Button, IconButton } from "./Button";
import { useLayerHost } from "./layers";
import { toastManager, type Toast } from "./toasts";

const MOST_SHOWN = 3;
const ICONS = {
  error: <CircleAlert className="mt-0.5 text-error" />,
  info: <Info className="mt-0.5 text-muted" />,
  memory: <Database className="mt-0.5 text-memory" />,
};

/** Mounted once. It sits in the window's corner, or in that of a `toast-corner` on the page. */
export function Toaster() {
  return (
    <BaseToast.Provider toastManager={toastManager} limit={MOST_SHOWN}>
      <BaseToast.Portal container={useLayerHost()}>
        <BaseToast.Viewport className="toaster nokey">
          <Cards />
        </BaseToast.Viewport>
      </BaseToast.Portal>
    </BaseToast.Provider>
  );
}

function Cards() {
  const { toasts } = BaseToast.useToastManager<Toast>();
  return toasts.map((shown) => shown.data && <Card key={shown.id} shown={shown} of={shown.data} />);
}

function Card({ shown, of: toast }: { shown: BaseToast.Root.ToastObject; of: Toast }) {
  const failed = toast.tone === "error";
  const close = () => toastManager.close(shown.id);
  return (
    <BaseToast.Root
      toast={shown}
      swipeDirection={[]}
      role={failed ? "alert" : "group"}
      aria-modal={undefined}
      // Toasts are read out, except the frequent ones about what agents remember.
      aria-live={toast.tone === "memory" && !toast.undo ? "off" : undefined}
      className="floating flex shrink-0 animate-appear gap-2.5 py-2 pr-1.5 pl-3 data-limited:hidden"
    >
      {ICONS[toast.tone]}
      <div className="min-w-0 flex-1">
        <BaseToast.Title render={<p />} className="font-medium">
          {toast.title}
        </BaseToast.Title>
        <BaseToast.Description
          className={clsx(
            "text-sm text-muted",
            failed || toast.lasting ? "line-clamp-6" : "truncate",
          )}
        >
          {toast.detail}
        </BaseToast.Description>
        {toast.remedy && (
          <Link href={toast.remedy.href} onClick={close} className="text-link text-sm font-medium">
            {toast.remedy.label}
          </Link>
        )}
      </div>
      {toast.undo && (
        <Button
          className="-mr-1.5 h-6! px-2! text-sm"
          onClick={() => {
            close();
            toast.undo?.();
          }}
        >
          Undo
        </Button>
      )}
      <IconButton label="Hide notification" onClick={close} className="size-6!">
        <X className="size-3.5" />
      </IconButton>
    </BaseToast.Root>
  );
}
