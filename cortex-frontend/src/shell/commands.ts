import { useEffect, useEffectEvent } from "react";

interface Command {
  label: string;
  key: string;
  /** Held with Cmd or Ctrl, and so available everywhere. Bare keys belong to the canvas. */
  mod?: true;
}

const COMMANDS = {
  run: { label: "Run", key: "Enter", mod: true },
  addNode: { label: "Add node", key: "N" },
  fitView: { label: "Fit to view", key: "1" },
  resetZoom: { label: "Reset zoom", key: "0" },
} satisfies Record<string, Command>;

type CommandId = keyof typeof COMMANDS;

const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export function shortcutOf(id: CommandId): string {
  const { key, mod }: Command = COMMANDS[id];
  return mod ? `${MOD} ${key.replace("Enter", "↵")}` : key;
}

export const tooltipOf = (id: CommandId) => `${COMMANDS[id].label} (${shortcutOf(id)})`;

/** Perform a command on its shortcut, for as long as the calling component is mounted. */
export function useCommand(id: CommandId, perform: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!invokes(event, COMMANDS[id])) return;
    event.preventDefault();
    perform();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

function invokes(event: KeyboardEvent, { key, mod }: Command): boolean {
  // Autofill sends keydown events that have no key.
  if (event.key?.toLowerCase() !== key.toLowerCase() || event.repeat || event.altKey) return false;
  const target = event.target as Element;
  if (target.closest("dialog, [popover]")) return false;
  if (event.metaKey || event.ctrlKey) return mod === true;
  return !mod && (target === document.body || target.closest(".react-flow") !== null);
}
