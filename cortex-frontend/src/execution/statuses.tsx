import { clsx } from "clsx";
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleStop,
  CircleX,
  Hand,
  Hourglass,
  LoaderCircle,
  TriangleAlert,
  WifiOff,
  type LucideIcon,
} from "lucide-react";
import type { NodeRun, RunStatus } from "./applyEvent";

const TONES = {
  running: "text-running",
  success: "text-success",
  error: "text-error",
  muted: "text-muted",
};

/** A status is always a word and an icon as well as a colour. */
interface Status {
  word: string;
  icon: LucideIcon;
  tone: keyof typeof TONES;
}

const RUNNING: Status = { word: "Running", icon: LoaderCircle, tone: "running" };
const FAILED: Status = { word: "Failed", icon: CircleAlert, tone: "error" };
const STOPPED: Status = { word: "Stopped", icon: CircleStop, tone: "muted" };

export const NODE_STATUSES: Record<NodeRun["status"] | "invalid", Status> = {
  running: RUNNING,
  waiting: { word: "Waiting", icon: Hourglass, tone: "running" },
  asking: { word: "Needs you", icon: Hand, tone: "running" },
  rejected: { word: "Rejected", icon: CircleX, tone: "muted" },
  done: { word: "Done", icon: CircleCheck, tone: "success" },
  failed: FAILED,
  skipped: { word: "Skipped", icon: CircleSlash, tone: "muted" },
  stopped: STOPPED,
  invalid: { word: "Needs fixing", icon: TriangleAlert, tone: "error" },
};

export const RUN_STATUSES: Record<RunStatus | "reconnecting", Status> = {
  idle: { word: "Ready", icon: CircleDashed, tone: "muted" },
  starting: { ...RUNNING, word: "Starting" },
  running: RUNNING,
  waiting: { word: "Waiting", icon: Hand, tone: "running" },
  reconnecting: { word: "Reconnecting", icon: WifiOff, tone: "error" },
  completed: { word: "Completed", icon: CircleCheck, tone: "success" },
  failed: FAILED,
  cancelled: STOPPED,
};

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
