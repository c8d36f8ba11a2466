import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { memoryOf } from "@/features/runs/state/queries";
import type { Finding, TurnResult } from "@/shared/api/types";
import { toneClass } from "@/shared/ui/StatusLabel";
import { CHECKS, describeCheck } from "../cases/checks";
import { RESULTS } from "./wording";

/** How each of a turn's checks came out. */
export function Findings({ turn }: { turn: TurnResult }) {
  if (turn.findings.length === 0) return null;
  return (
    <ul aria-label="Checks" className="grid grid-cols-1 gap-1">
      {turn.findings.map((finding, index) => {
        const status = RESULTS[finding.is_unknown ? "error" : finding.passed ? "passed" : "failed"];
        return (
          <li key={index} className="flex gap-2">
            <status.icon aria-hidden className={clsx("mt-0.5", toneClass(status))} />
            <div className="min-w-0">
              <p className={clsx("line-clamp-4", !finding.passed && "font-medium")}>
                <span className={finding.passed ? "sr-only" : toneClass(status)}>
                  {status.word}:{" "}
                </span>
                {finding.check && describeCheck(finding.check)}
              </p>
              <p className="text-sm text-muted">
                {finding.note || <Found runId={turn.execution_id} finding={finding} />}
              </p>
            </div>
          </li>
        );
      })}
    </ul>
  );
}

/** A finding holds only an id, so that erasing reaches it. The run's memory has the words. */
function Found({ runId, finding }: { runId: string; finding: Finding }) {
  const { check, memory_id, passed } = finding;
  const { data } = useQuery({ ...memoryOf(runId, true), enabled: memory_id !== null });
  if (!check || CHECKS[check.op].on !== "memory") return null;
  const verb = check.op.endsWith("recalled") ? "recalled" : "kept";
  if (!memory_id) return !passed && `Nothing like it was ${verb}.`;
  if (!data) return null;
  const found = [
    ...data.read.flatMap(({ memories, messages, passages }) => [
      ...memories,
      ...messages,
      ...passages,
    ]),
    ...data.added,
    ...data.repeated,
    ...data.messages,
  ].find(({ id }) => id === memory_id);
  return found?.text ? <span className="line-clamp-4">{`It ${verb}: ${found.text}`}</span> : null;
}
