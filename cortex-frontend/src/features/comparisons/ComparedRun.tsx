import { clsx } from "clsx";
import { CircleSlash, Database } from "lucide-react";
import { Link } from "wouter";
import { LiveText } from "@/features/runs/results/LiveText";
import { TextActions } from "@/features/runs/results/TextSection";
import { countRecalled } from "@/features/runs/state/applyEvent";
import { NODE_STATUSES, RUN_STATUSES, storedStatus } from "@/features/runs/state/statuses";
import { nameAt } from "@/features/runs/state/stepPaths";
import { useFollowedRun } from "@/features/runs/state/useFollowedRun";
import type { Execution, Setup } from "@/shared/api/types";
import { count, formatDuration } from "@/shared/format/format";
import { runPath } from "@/shared/navigation/paths";
import { Notice } from "@/shared/ui/Notice";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { MarkedText } from "./MarkedText";

/** A loop can have thousands of steps, so only the latest are shown. */
const LATEST_SHOWN = 30;

interface SideProps {
  run: Execution;
  other: Execution;
  setup: Setup;
  evidence: string[];
  onNews: () => void;
}

/** One of a comparison's two runs: its agents as they speak, and then its output. */
export function ComparedRun({ run, other, setup, evidence, onNews }: SideProps) {
  const { shared_memory: shared, summary, output } = run;
  const live = useFollowedRun(summary ? undefined : run.id, onNews);
  const title = `${shared ? "With" : "Without"} shared memory`;
  const Icon = shared ? Database : CircleSlash;

  return (
    <section
      aria-label={title}
      className={clsx(
        "flex flex-col rounded-xl border bg-card shadow-card",
        shared && "border-memory/50",
      )}
    >
      <div className="flex min-h-12 flex-wrap items-center gap-x-3 border-b py-1.5 pr-1.5 pl-4">
        <h2 className={clsx("flex items-center gap-1.5 font-semibold", shared && "text-memory")}>
          <Icon /> {title}
        </h2>
        <div role="status" className="mr-auto">
          <StatusLabel
            status={live.reconnecting && !summary ? RUN_STATUSES.reconnecting : storedStatus(run)}
          />
        </div>
        <TextActions title={title} text={output} />
      </div>
      <div className="grid min-h-32 flex-1 grid-cols-1 content-start gap-4 p-4">
        {run.error && (
          <Notice tone={run.status === "failed" ? "error" : "info"}>{run.error}</Notice>
        )}
        {summary && summary.agents_failed > 0 && !run.error && (
          <Notice tone="error">
            {count(summary.agents_failed, "agent")} failed, which may explain a difference.
          </Notice>
        )}
        {output && (
          <p className="text-lg">
            <MarkedText text={output} other={other.output || output} evidence={evidence} />
          </p>
        )}
        {summary && !output && !run.error && (
          <p className="text-lg text-muted">No text reached an output node.</p>
        )}
        {!summary &&
          [...live.nodes].slice(-LATEST_SHOWN).map(([path, node]) => (
            <div key={path} className="grid grid-cols-1 gap-1">
              <div className="flex items-center gap-3">
                <h3 className="truncate font-semibold">{nameAt(setup, path)}</h3>
                <StatusLabel status={NODE_STATUSES[node.status]} />
                {countRecalled(node) > 0 && (
                  <span className="text-sm text-memory">{countRecalled(node)} recalled</span>
                )}
              </div>
              <LiveText node={node} />
            </div>
          ))}
      </div>
      <div className="flex h-10 items-center gap-3.5 border-t px-4 text-sm text-muted tabular-nums">
        {summary && (
          <>
            <span>{formatDuration(summary.duration_ms)}</span>
            <span>{count(summary.tokens, "token")}</span>
            <span>{summary.memories_read} recalled</span>
          </>
        )}
        <Link href={runPath(run.id)} className="text-link ml-auto">
          Transcript
        </Link>
      </div>
    </section>
  );
}
