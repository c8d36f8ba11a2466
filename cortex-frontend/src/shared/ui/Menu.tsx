import { Popover } from "@base-ui/react/popover";
import { clsx } from "clsx";
import { useRef, useState, type ComponentProps, type ReactNode } from "react";
import { Button, IconButton } from "./Button";
import { IN_WINDOW, POPUP_STYLE, useLayerHost } from "./layers";

const CLOSE_EVENT = "close-menu";

interface MenuProps {
  label: string;
  trigger: ReactNode;
  /** The trigger has words of its own, and is drawn as a full button. */
  worded?: boolean;
  width?: number;
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

/** A popover by its button, which can hold links and fields as well as items. */
export function Menu({
  label,
  trigger,
  worded,
  width = 272,
  align = "start",
  className,
  children,
}: MenuProps) {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const host = useLayerHost();

  function close() {
    // At once, so that a dialog which an item opens returns the focus here.
    button.current?.focus();
    setOpen(false);
  }

  function listenForClose(popup: HTMLElement | null) {
    popup?.addEventListener(CLOSE_EVENT, close);
    return () => popup?.removeEventListener(CLOSE_EVENT, close);
  }

  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        ref={button}
        className={className}
        render={worded ? <Button title={label} /> : <IconButton label={label} />}
      >
        {trigger}
      </Popover.Trigger>
      {open && (
        <Popover.Portal container={host}>
          <Popover.Positioner {...IN_WINDOW} align={align}>
            <Popover.Popup aria-label={label} style={{ width }} className={POPUP_STYLE}>
              <div ref={listenForClose} className="p-1">
                {children}
              </div>
            </Popover.Popup>
          </Popover.Positioner>
        </Popover.Portal>
      )}
    </Popover.Root>
  );
}

/** Close the menu around an element, which hands the focus back to the menu's button. */
export const closeMenu = (inside: Element) =>
  void inside.dispatchEvent(new Event(CLOSE_EVENT, { bubbles: true }));

export function MenuItem({ onClick, className, ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className={clsx("menu-item", className)}
      onClick={(event) => {
        closeMenu(event.currentTarget);
        onClick?.(event);
      }}
      {...props}
    />
  );
}
