import { useQuery } from "@tanstack/react-query";
import type { Summary } from "@/shared/api/types";
import { count, formatDuration, formatMoney } from "@/shared/format/format";
import { storedSummaryOf } from "../state/queries";

interface RunFiguresProps {
  runId: string;
  summary: Summary;
  /** Also give the memory work's tokens, and say when the cost is unknown. */
  inFull?: boolean;
  trial?: boolean;
}

export function RunFigures({ runId, summary, inFull = false, trial }: RunFiguresProps) {
  const { memory_tokens, cost_usd } = useQuery(storedSummaryOf(runId, summary)).data ?? summary;
  const figures: [shown: boolean, text: string, colour?: string][] = [
    [true, formatDuration(summary.duration_ms)],
    [true, count(summary.agents_run, "agent")],
    [summary.agents_failed > 0, `${summary.agents_failed} failed`, "text-error"],
    [true, count(summary.tokens, "token")],
    [inFull && memory_tokens > 0, `${memory_tokens.toLocaleString()} more for memory`],
    [
      summary.tokens + memory_tokens > 0 && (inFull || cost_usd !== null),
      cost_usd === null ? "cost unknown" : formatMoney(cost_usd),
    ],
    [true, `${summary.memories_read} recalled`, summary.memories_read ? "text-memory" : undefined],
    [
      true,
      `${summary.memories_written} ${trial && summary.memories_written ? "learned, none kept" : "saved"}`,
      summary.memories_written ? "text-memory" : undefined,
    ],
    [summary.conflicts > 0, count(summary.conflicts, "conflict"), "text-error"],
    [summary.learning_pending > 0, "still learning"],
    [summary.checks_pending > 0, `${count(summary.checks_pending, "conflict check")} pending`],
  ];
  return (
    <ul className="flex flex-1 basis-72 flex-wrap gap-x-3.5 text-sm text-muted tabular-nums">
      {figures.map(
        ([shown, text, colour]) =>
          shown && (
            <li key={text} className={colour}>
              {text}
            </li>
          ),
      )}
    </ul>
  );
}
