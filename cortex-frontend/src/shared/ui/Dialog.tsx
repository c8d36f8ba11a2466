import { clsx } from "clsx";
import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode, type SyntheticEvent } from "react";
import { IconButton } from "./Button";
import { regionAround } from "./focus";
import { useModal } from "./layers";
import { mayDiscard } from "./unsaved";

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

  useModal(ref);
  useLayoutEffect(() => {
    const region = regionAround(ref.current);
    // Whatever opened it may have gone too, and can't take the focus back.
    return () =>
      queueMicrotask(
        () => document.activeElement === document.body && region?.focus({ preventScroll: true }),
      );
  }, []);

  function close(event: SyntheticEvent) {
    event.preventDefault();
    if (ref.current && mayDiscard(ref.current)) onClose();
  }

  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      aria-describedby={`${id}-description`}
      // A nested dialog's or file chooser's cancel event arrives here too, and is ignored.
      onCancel={(event) => event.target === ref.current && close(event)}
      // Escape closes this, and not also the panel that it was opened from.
      onKeyDown={(event) => {
        event.stopPropagation();
        // Left to the browser, a second Escape would close it whatever the user answered.
        if (event.key === "Escape" && !event.nativeEvent.isComposing) close(event);
      }}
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
      <IconButton label="Close" onClick={close} className="absolute top-4 right-4">
        <X />
      </IconButton>
    </dialog>
  );
}
