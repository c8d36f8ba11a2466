import { clsx } from "clsx";
import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { IconButton } from "./Button";
import { regionAround } from "./focus";

interface DialogProps {
  title: string;
  description: string;
  narrow?: boolean;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal that is open for as long as it is mounted. */
export function Dialog({ title, description, narrow, wide, onClose, children }: DialogProps) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const region = regionAround(dialog);
    return () => {
      // Closing before removal hands focus back to whatever opened it, unless that has gone too.
      dialog?.close();
      queueMicrotask(
        () => document.activeElement === document.body && region?.focus({ preventScroll: true }),
      );
    };
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      aria-describedby={`${id}-description`}
      // That of a dialog or a file chooser inside this one arrives here too.
      onCancel={({ target }) => target === ref.current && onClose()}
      // Escape closes this, and not also the panel that it was opened from.
      onKeyDown={(event) => event.stopPropagation()}
      className={clsx(
        "floating nokey mx-auto animate-appear p-6 whitespace-normal backdrop:bg-[#00000080]",
        narrow
          ? "mt-[16vh] max-h-[80vh] w-120"
          : ["mt-[8vh] max-h-[88vh]", wide ? "w-220" : "w-170"],
      )}
    >
      <h2 id={id} className="pr-8 text-lg font-semibold">
        {title}
      </h2>
      <p id={`${id}-description`} className="mb-5 pr-8 text-muted">
        {description}
      </p>
      {children}
      <IconButton label="Close" onClick={onClose} className="absolute top-4 right-4">
        <X />
      </IconButton>
    </dialog>
  );
}
