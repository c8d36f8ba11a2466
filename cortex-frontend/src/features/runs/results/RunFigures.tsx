import type { Summary } from "@/shared/api/types";
import { count, formatDuration } from "@/shared/format/format";

export function RunFigures({ summary }: { summary: Summary }) {
  const figures: [shown: boolean, text: string, colour?: string][] = [
    [true, formatDuration(summary.duration_ms)],
    [true, count(summary.agents_run, "agent")],
    [summary.agents_failed > 0, `${summary.agents_failed} failed`, "text-error"],
    [true, count(summary.tokens, "token")],
    [true, `${summary.memories_read} recalled`, summary.memories_read ? "text-memory" : undefined],
    [
      true,
      `${summary.memories_written} saved`,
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
