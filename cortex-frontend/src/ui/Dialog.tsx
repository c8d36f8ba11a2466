import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { IconButton } from "./Button";

interface DialogProps {
  title: string;
  description: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal that is open for as long as it is mounted. */
export function Dialog({ title, description, onClose, children }: DialogProps) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing before removal hands focus back to whatever opened it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      onCancel={onClose}
      className="floating nokey mx-auto mt-[8vh] max-h-[88vh] w-170 animate-appear p-6 whitespace-normal backdrop:bg-[#00000080]"
    >
      <h2 id={id} className="text-lg font-semibold">
        {title}
      </h2>
      <p className="mb-5 pr-8 text-muted">{description}</p>
      {children}
      <IconButton label="Close" onClick={onClose} className="absolute top-4 right-4">
        <X />
      </IconButton>
    </dialog>
  );
}
