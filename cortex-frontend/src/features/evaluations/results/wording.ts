import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleStop,
  CircleX,
  Diff,
  Equal,
  LoaderCircle,
} from "lucide-react";
import { describeChoice } from "@/features/provider/choices";
import type { CaseResult, Evaluation } from "@/shared/api/types";
import type { Status } from "@/shared/ui/StatusLabel";

export const RESULTS = {
  queued: { word: "Queued", icon: CircleDashed, tone: "muted" },
  running: { word: "Running", icon: LoaderCircle, tone: "running" },
  passed: { word: "Passed", icon: CircleCheck, tone: "success" },
  failed: { word: "Failed", icon: CircleX, tone: "error" },
  error: { word: "Not judged", icon: CircleAlert, tone: "error" },
  stopped: { word: "Stopped", icon: CircleStop, tone: "muted" },
} satisfies Record<string, Status>;

export const REPLAY_RESULTS: Record<keyof typeof RESULTS, Status> = {
  ...RESULTS,
  passed: { word: "The same", icon: Equal, tone: "muted" },
  failed: { word: "Changed", icon: Diff, tone: "running" },
};

export function stateOf({ result, turns }: CaseResult): keyof typeof RESULTS {
  if (turns.every(({ status }) => status === "queued")) return "queued";
  const wasStopped = turns.some(({ status }) => status === "cancelled");
  return result === "error" && wasStopped ? "stopped" : result;
}

export const outOf = (part: number, whole: number) =>
  `${part.toLocaleString()} of ${whole.toLocaleString()}`;

/** Such as "3 of 4 passed". */
export function statusOf({
  cases,
  running,
  passed,
  failed,
  errors,
  memory_id,
}: Evaluation): Status {
  if (running > 0) return { ...RESULTS.running, word: `${outOf(cases - running, cases)} run` };
  if (memory_id) {
    const look = REPLAY_RESULTS[failed > 0 ? "failed" : errors > 0 ? "error" : "passed"];
    const unjudged = errors > 0 ? `, ${errors.toLocaleString()} not judged` : "";
    return { ...look, word: `${outOf(failed, cases)} changed${unjudged}` };
  }
  const look = RESULTS[passed === cases ? "passed" : "failed"];
  return { ...look, word: `${outOf(passed, cases)} passed` };
}

/** What was evaluated, such as "Revision 4 · Claude". */
export function describeVariant({ revision, provider, model }: Evaluation): string {
  const choice = (provider || model) && (describeChoice({ provider, model }) || "default model");
  const drawing = revision === null ? "As each run was drawn" : `Revision ${revision}`;
  return choice ? `${drawing} · ${choice}` : drawing;
}
