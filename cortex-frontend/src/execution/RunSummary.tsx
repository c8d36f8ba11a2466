import { clsx } from "clsx";
import { ChevronDown, ChevronUp, Database, CircleSlash, RotateCw, Route } from "lucide-react";
import { Link } from "wouter";
import { runPath } from "@/memory/paths";
import { Button, buttonStyle, IconButton } from "@/ui/Button";
import { CopyButton } from "@/ui/CopyButton";
import { Notice } from "@/ui/Notice";
import { firstOfKind, nodeName, useCanvas } from "@/canvas/canvasStore";
import type { Run } from "./applyEvent";
import { Figures } from "./Figures";
import { requestRun } from "./requestRun";
import { useRun } from "./runStore";

export function RunSummary() {
  const ending = useRun((run) => run.ending);
  const open = useRun((run) => run.summaryOpen);
  if (!ending) return null;

  return (
    <section
      aria-label="Run summary"
      className="nokey flex max-h-[42%] shrink-0 animate-slide-up flex-col border-t bg-card"
    >
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-4 gap-y-1 py-2 pr-2 pl-4">
        <h2 className="font-semibold whitespace-nowrap">Run summary</h2>
        <Figures summary={ending.summary} />
        <div className="ml-auto flex gap-1">
          <Link
            href={runPath(ending.execution_id)}
            title="What this run read and learned"
            className={buttonStyle("quiet")}
          >
            <Route className="size-3.5" /> Trace this run
          </Link>
          {ending.type === "EXECUTION_COMPLETE" && <RunTheOtherWay />}
          <IconButton
            label={open ? "Collapse summary" : "Expand summary"}
            onClick={() => useRun.setState({ summaryOpen: !open })}
          >
            {open ? <ChevronDown /> : <ChevronUp />}
          </IconButton>
        </div>
      </div>
      {open && <Outcome ending={ending} />}
    </section>
  );
}

function RunTheOtherWay() {
  const hadMemory = useRun((run) => run.launch?.sharedMemory);
  const hasPool = useCanvas((canvas) => firstOfKind(canvas, "memory") !== undefined);
  if (!hasPool) return null;

  function run() {
    useRun.setState({ sharedMemory: !hadMemory });
    void requestRun();
  }

  return (
    <Button onClick={run}>
      <RotateCw className="size-3.5" /> Run {hadMemory ? "without" : "with"} shared memory
    </Button>
  );
}

function Outcome({ ending }: { ending: NonNullable<Run["ending"]> }) {
  const hadMemory = useRun((run) => run.launch?.sharedMemory ?? true);
  const contrast = useRun((run) => run.contrast);

  return (
    <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-4 pb-4">
      <Failures ending={ending} />
      {ending.type === "EXECUTION_COMPLETE" && (
        <div className="flex min-h-20 gap-3">
          <Reply text={ending.output} sharedMemory={hadMemory} />
          {contrast && <Reply text={contrast} sharedMemory={!hadMemory} earlier />}
        </div>
      )}
    </div>
  );
}

function Failures({ ending }: { ending: NonNullable<Run["ending"]> }) {
  const nodes = useRun((run) => run.nodes);
  // Agents mostly fail together, for one reason, which is worth reading once.
  const namesByReason = new Map<string | undefined, string[]>();
  for (const [id, { status, reason }] of nodes) {
    if (status !== "failed") continue;
    namesByReason.set(reason, [
      ...(namesByReason.get(reason) ?? []),
      nodeName(useCanvas.getState(), id),
    ]);
  }
  const error = ending.type === "EXECUTION_ERROR" ? ending : undefined;
  if (!error && namesByReason.size === 0) return null;

  return (
    <Notice tone={error?.code === "cancelled" ? "info" : "error"}>
      <p>{error?.message}</p>
      {[...namesByReason]
        .filter(([reason = ""]) => !error?.message.includes(reason))
        .map(([reason, names]) => (
          <p key={reason}>
            <b className="font-semibold">{names.join(", ")}:</b> {reason}
          </p>
        ))}
    </Notice>
  );
}

function Reply({
  text,
  sharedMemory,
  earlier,
}: {
  text: string;
  sharedMemory: boolean;
  earlier?: boolean;
}) {
  const Icon = sharedMemory ? Database : CircleSlash;
  const title = `${earlier ? "Earlier reply" : "Reply"} ${sharedMemory ? "with" : "without"} shared memory`;
  return (
    <article
      aria-label={title}
      className={clsx(
        "flex min-w-0 flex-1 flex-col rounded-xl border",
        sharedMemory ? "border-memory/30 bg-memory/5" : "bg-canvas",
      )}
    >
      <div className="flex items-center justify-between pt-1.5 pr-1.5 pl-4">
        <h3
          className={clsx(
            "flex items-center gap-1.5 text-sm font-medium",
            sharedMemory ? "text-memory" : "text-muted",
          )}
        >
          <Icon className="size-3.5" /> {title}
        </h3>
        {text && <CopyButton text={text} />}
      </div>
      <div tabIndex={0} className="overflow-y-auto px-4 pb-3 -outline-offset-2">
        <p className="max-w-[110ch] text-lg whitespace-pre-wrap ">
          {text || <span className="text-muted">No text reached an output node.</span>}
        </p>
      </div>
    </article>
  );
}
