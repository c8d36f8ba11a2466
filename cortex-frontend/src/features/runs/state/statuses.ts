import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  CornerDownRight,
  Hand,
  Hourglass,
  LoaderCircle,
  RotateCw,
  TriangleAlert,
  WifiOff,
} from "lucide-react";
import type { Execution } from "@/shared/api/types";
import { unhandled } from "@/shared/ui/FailedSteps";
import type { Status } from "@/shared/ui/StatusLabel";
import type { NodeRun, RunStatus } from "./applyEvent";

const RUNNING: Status = { word: "Running", icon: LoaderCircle, tone: "running" };
const FAILED: Status = { word: "Failed", icon: CircleAlert, tone: "error" };
const STOPPED: Status = { word: "Stopped", icon: CircleStop, tone: "muted" };

export const NODE_STATUSES: Record<NodeRun["status"] | "invalid", Status> = {
  running: RUNNING,
  retrying: { word: "Retrying", icon: RotateCw, tone: "running" },
  waiting: { word: "Waiting", icon: Hourglass, tone: "running" },
  asking: { word: "Needs you", icon: Hand, tone: "running" },
  rejected: { word: "Rejected", icon: CircleX, tone: "muted" },
  done: { word: "Done", icon: CircleCheck, tone: "success" },
  failed: FAILED,
  fellBack: { word: "Fell back", icon: CornerDownRight, tone: "error" },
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

const { running, waiting, completed, failed, cancelled } = RUN_STATUSES;

/** By the status that the server has stored. */
export const STORED_STATUSES = {
  queued: { word: "Queued", icon: Clock, tone: "muted" } as typeof running,
  running,
  waiting,
  completed,
  failed,
  cancelled,
};

export const PARTLY_FAILED = { ...failed, word: "Partly failed", icon: TriangleAlert };

/** A run completes also when some of its nodes fail, or when a person rejects its result. */
export function storedStatus(run: Pick<Execution, "status" | "failures" | "rejection">) {
  if (run.status !== "completed") return STORED_STATUSES[run.status];
  if (run.rejection) return NODE_STATUSES.rejected;
  return unhandled(run.failures).length > 0 ? PARTLY_FAILED : completed;
}
