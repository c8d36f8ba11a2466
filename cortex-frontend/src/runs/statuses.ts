import { Clock } from "lucide-react";
import { RUN_STATUSES } from "@/execution/statuses";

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
