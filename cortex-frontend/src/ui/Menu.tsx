import { useId, useRef, useState, type ReactNode, type ToggleEvent } from "react";
import { IconButton } from "./Button";

const WIDTH = 272;
const GAP = 8;

interface MenuProps {
  label: string;
  trigger: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}

/** A native popover under its button: the browser handles Escape, outside clicks and focus. */
export function Menu({ label, trigger, align = "start", children }: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<{ top: number; left: number }>();

  function placeUnderButton({ newState }: ToggleEvent) {
    if (newState === "closed" || !button.current) return setPlace(undefined);
    const { bottom, left, right } = button.current.getBoundingClientRect();
    setPlace({ top: bottom + GAP, left: Math.max(GAP, align === "end" ? right - WIDTH : left) });
  }

  return (
    <>
      <IconButton ref={button} label={label} popoverTarget={id}>
        {trigger}
      </IconButton>
      <div
        id={id}
        popover="auto"
        role="dialog"
        aria-label={label}
        onBeforeToggle={placeUnderButton}
        style={{ ...place, width: WIDTH }}
        className="floating animate-appear p-1 whitespace-normal"
      >
        {place && children}
      </div>
    </>
  );
}
