import { clsx } from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";

const TONES = {
  running: "text-running",
  success: "text-success",
  error: "text-error",
  muted: "text-muted",
};

/** A status is always a word and an icon as well as a colour. */
export interface Status {
  word: string;
  icon: LucideIcon;
  tone: keyof typeof TONES;
}

export const toneClass = (status: Status) => TONES[status.tone];

export function StatusLabel({ status }: { status: Status }) {
  return (
    <span
      className={clsx("flex shrink-0 items-center gap-1 text-sm font-medium", toneClass(status))}
    >
      <status.icon className={clsx("size-3.5", status.icon === LoaderCircle && "animate-spin")} />
      {status.word}
    </span>
  );
}
