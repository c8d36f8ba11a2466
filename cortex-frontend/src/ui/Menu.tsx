import { clsx } from "clsx";
import {
  useId,
  type ComponentProps,
  type CSSProperties,
  useRef,
  useState,
  type ReactNode,
  type ToggleEvent,
} from "react";
import { Button, IconButton } from "./Button";

const GAP = 8;
/** With less room than this below its button, a menu opens on the side that has more. */
const ROOM = 320;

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

/** A native popover by its button: the browser handles Escape, outside clicks and focus. */
export function Menu({
  label,
  trigger,
  worded,
  width = 272,
  align = "start",
  className,
  children,
}: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<CSSProperties>();

  function placeByButton({ newState }: ToggleEvent) {
    if (newState === "closed" || !button.current) return setPlace(undefined);
    const { top, bottom, left, right } = button.current.getBoundingClientRect();
    const wanted = align === "end" ? right - width : left;
    const below = innerHeight - bottom;
    const upwards = below < ROOM && top > below;
    setPlace({
      ...(upwards ? { top: "auto", bottom: innerHeight - top + GAP } : { top: bottom + GAP }),
      left: Math.max(GAP, Math.min(wanted, innerWidth - width - GAP)),
      maxWidth: innerWidth - 2 * GAP,
      maxHeight: (upwards ? top : below) - 2 * GAP,
    });
  }

  return (
    <>
      {worded ? (
        <Button ref={button} title={label} popoverTarget={id} className={className}>
          {trigger}
        </Button>
      ) : (
        <IconButton ref={button} label={label} popoverTarget={id} className={className}>
          {trigger}
        </IconButton>
      )}
      <div
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        onBeforeToggle={placeByButton}
        style={{ ...place, width }}
        className="floating animate-appear p-1 whitespace-normal"
      >
        {place && children}
      </div>
    </>
  );
}

/** Close the menu around an element, which hands the focus back to the menu's button. */
export const closeMenu = (inside: Element) =>
  inside.closest<HTMLElement>("[popover]")?.hidePopover();

export function MenuItem({ onClick, className, ...props }: ComponentProps<"button">) {
  return (
    <button
      className={clsx("menu-item", className)}
      onClick={(event) => {
        closeMenu(event.currentTarget);
        onClick?.(event);
      }}
      {...props}
    />
  );
}
