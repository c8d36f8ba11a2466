import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { IconButton } from "@/shared/ui/Button";
import { MenuItem } from "@/shared/ui/Menu";
import {
  COMMANDS,
  perform,
  shortcutOf,
  tooltipOf,
  useAvailableCommands,
  type CommandId,
} from "./commands";

interface CommandProps extends ComponentProps<"button"> {
  command: CommandId;
  icon: LucideIcon;
}

export function CommandButton({ command, icon: Icon, className, ...props }: CommandProps) {
  const available = useAvailableCommands((all) => all[command] !== undefined);
  return (
    <IconButton
      repeatable
      label={COMMANDS[command].label}
      title={tooltipOf(command)}
      // Not `disabled`, which would drop the keyboard focus at the last undo.
      aria-disabled={!available}
      onClick={() => perform(command)}
      className={clsx("aria-disabled:opacity-40 aria-pressed:text-text", className)}
      {...props}
    >
      <Icon />
    </IconButton>
  );
}

export function CommandMenuItem({ command, icon: Icon }: CommandProps) {
  return (
    <MenuItem onClick={() => perform(command)}>
      <Icon className="text-muted" /> {COMMANDS[command].label}
      <kbd aria-hidden className="ml-auto font-sans text-sm text-muted">
        {shortcutOf(command)}
      </kbd>
    </MenuItem>
  );
}
