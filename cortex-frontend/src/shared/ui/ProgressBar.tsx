import type { Progress } from "@/shared/api/types";
import { formatBytes } from "@/shared/format/format";

interface ProgressBarProps {
  progress: Omit<Progress, "finished">;
  /** Null when the label gives the amounts already. */
  format?: ((amount: number) => string) | null;
}

export function ProgressBar({
  progress: { label, done, total },
  format = formatBytes,
}: ProgressBarProps) {
  const percent = total ? Math.min(100, Math.floor((done / total) * 100)) : undefined;
  return (
    <div className="grid grid-cols-1 gap-1 text-sm">
      <p className="truncate">{label}</p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={percent}
        className="h-1 overflow-hidden rounded-full bg-running/20"
      >
        {percent === undefined ? (
          <div className="h-full w-1/3 animate-sweep rounded-full bg-running" />
        ) : (
          <div className="h-full bg-running transition-[width]" style={{ width: `${percent}%` }} />
        )}
      </div>
      {format && done > 0 && (
        <p className="text-muted tabular-nums">
          {format(done)}
          {total ? ` of ${format(total)}` : ""}
        </p>
      )}
    </div>
  );
}
