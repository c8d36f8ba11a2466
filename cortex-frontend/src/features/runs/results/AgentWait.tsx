import { ToolTitle } from "@/features/tools/ToolTitle";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import { retryNotice, type NodeRun } from "../state/applyEvent";

/** An agent that is at work but has no words to show yet. */
export function AgentWait({ run }: { run: NodeRun }) {
  const { wait, calls, isAgent } = run;
  const message = wait?.message ?? retryNotice(run);
  if (wait?.progress) return <ProgressBar progress={wait.progress} />;
  if (message) return <p className="line-clamp-3 text-muted">{message}</p>;
  const call = calls.at(-1);
  return (
    <div className="grid gap-2">
      <p className="truncate text-muted">
        {call?.status === "started" ? (
          <>
            <ToolTitle name={call.tool} />…
          </>
        ) : call ? (
          "Reading the result…"
        ) : isAgent ? (
          "Reading the prompt…"
        ) : (
          "Working…"
        )}
      </p>
      {["w-full", "w-3/5"].map((width) => (
        <div key={width} className={`h-2 overflow-hidden rounded-full bg-running/10 ${width}`}>
          <div className="h-full w-1/3 animate-sweep bg-linear-to-r from-transparent via-running/40 to-transparent" />
        </div>
      ))}
    </div>
  );
}
