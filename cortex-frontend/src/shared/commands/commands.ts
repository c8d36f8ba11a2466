/** The one list of commands, which feeds shortcuts, tooltips, the palette and the shortcuts sheet. */
import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { isInLayer } from "@/shared/ui/layers";

interface Command {
  label: string;
  group: "General" | "Edit" | "View";
  /** Such as "Mod+Shift+Z", where Mod is Cmd or Ctrl. The first is the one shown. */
  keys?: string[];
  /**
   * Where the keys work. Unless it says otherwise, those with Mod work anywhere but in a text
   * field, and bare ones belong to the canvas. The browser itself reports the clipboard's keys.
   */
  scope?: "everywhere" | "page" | "browser";
  /** Holding the keys down repeats it. */
  repeats?: true;
}

const REGISTRY = {
  run: { label: "Run", group: "General", keys: ["Mod+Enter"], scope: "everywhere" },
  trial: { label: "Run as a trial, which saves and sends nothing", group: "General" },
  compare: {
    label: "Compare with and without shared memory",
    group: "General",
    keys: ["Mod+Shift+Enter"],
    scope: "everywhere",
  },
  batch: { label: "Run once per file or row", group: "General" },
  chat: { label: "Chat with this canvas", group: "General" },
  palette: { label: "Search and commands", group: "General", keys: ["Mod+K"], scope: "everywhere" },
  save: { label: "Save now", group: "General", keys: ["Mod+S"], scope: "everywhere" },
  shortcuts: { label: "Keyboard shortcuts", group: "General", keys: ["?"], scope: "page" },
  history: { label: "Version history", group: "General", keys: ["H"] },
  share: { label: "Share canvas", group: "General" },
  evaluations: { label: "Evaluations: sets of cases and their results", group: "General" },
  publishing: { label: "Publishing: publish or roll back", group: "General" },
  triggers: { label: "Triggers: webhook and schedules", group: "General" },
  publicChat: { label: "Public chat: page and widget", group: "General" },
  useFromCode: { label: "Use from code", group: "General" },
  exportCanvas: { label: "Export canvas", group: "General" },
  newCanvas: { label: "New canvas", group: "General" },
  tour: { label: "Take the tour", group: "General" },
  addNode: { label: "Add node", group: "Edit", keys: ["N"] },
  undo: { label: "Undo", group: "Edit", keys: ["Mod+Z"], repeats: true },
  redo: { label: "Redo", group: "Edit", keys: ["Mod+Shift+Z", "Mod+Y"], repeats: true },
  copy: { label: "Copy", group: "Edit", keys: ["Mod+C"], scope: "browser" },
  cut: { label: "Cut", group: "Edit", keys: ["Mod+X"], scope: "browser" },
  paste: { label: "Paste", group: "Edit", keys: ["Mod+V"], scope: "browser" },
  duplicate: { label: "Duplicate", group: "Edit", keys: ["Mod+D"] },
  remove: { label: "Delete selection", group: "Edit", keys: ["Delete", "Backspace"] },
  selectAll: { label: "Select all", group: "Edit", keys: ["Mod+A"] },
  deselect: { label: "Select nothing", group: "Edit", keys: ["Escape"] },
  tidy: { label: "Tidy layout", group: "Edit", keys: ["L"] },
  fitView: { label: "Fit to view", group: "View", keys: ["1"] },
  resetZoom: { label: "Reset zoom", group: "View", keys: ["0"] },
  zoomIn: { label: "Zoom in", group: "View", keys: ["+", "="], repeats: true },
  zoomOut: { label: "Zoom out", group: "View", keys: ["-"], repeats: true },
  minimap: { label: "Toggle minimap", group: "View", keys: ["M"] },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof REGISTRY;
export const COMMANDS: Record<CommandId, Command> = REGISTRY;
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** How to perform each command that can be performed just now. */
export const useAvailableCommands = create<Partial<Record<CommandId, () => unknown>>>(() => ({}));

export const perform = (id: CommandId) => void useAvailableCommands.getState()[id]?.();

const KEY_NAMES: Record<string, string> = {
  Mod: /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl",
  Enter: "↵",
  Escape: "Esc",
};

const partsOf = (keys: string) => keys.split(/\+(?=.)/);

export const keyNames = (keys: string) => partsOf(keys).map((key) => KEY_NAMES[key] ?? key);

export const shortcutOf = (id: CommandId) => keyNames(COMMANDS[id].keys?.[0] ?? "").join(" ");

export function tooltipOf(id: CommandId): string {
  const { label, keys } = COMMANDS[id];
  return keys ? `${label} (${shortcutOf(id)})` : label;
}

/** Offer a command, and perform it on its shortcut, while the calling component is mounted. */
export function useCommand(id: CommandId, action: () => unknown, enabled = true) {
  const act = useEffectEvent(action);
  useEffect(() => {
    if (!enabled) return;
    function onKeyDown(event: KeyboardEvent) {
      if (!invokes(event, COMMANDS[id])) return;
      event.preventDefault();
      if (!event.repeat || COMMANDS[id].repeats) act();
    }
    addEventListener("keydown", onKeyDown);
    useAvailableCommands.setState({ [id]: () => act() });
    return () => {
      removeEventListener("keydown", onKeyDown);
      useAvailableCommands.setState({ [id]: undefined });
    };
  }, [id, enabled]);
}

export const isTyping = (element: Element) =>
  element.matches(
    "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=range], [type=file])",
  );

function invokes(event: KeyboardEvent, { keys = [], scope }: Command): boolean {
  if (scope === "browser" || !keys.some((wanted) => presses(event, wanted))) return false;
  const target = event.target as Element;
  if (isInLayer(target)) return false;
  if (scope === "everywhere") return true;
  if (isTyping(target)) return false;
  if (scope === "page" || event.metaKey || event.ctrlKey) return true;
  return target === document.body || target.closest(".react-flow") !== null;
}

function presses(event: KeyboardEvent, keys: string): boolean {
  const parts = partsOf(keys);
  const key = parts.at(-1) ?? "";
  // Autofill sends keydown events that have no key.
  if (event.key?.toLowerCase() !== key.toLowerCase() || event.altKey) return false;
  // Which signs and digits take Shift depends on the keyboard.
  const shiftAgrees = !/^[A-Z]/.test(key) || event.shiftKey === parts.includes("Shift");
  return shiftAgrees && (event.metaKey || event.ctrlKey) === parts.includes("Mod");
}
