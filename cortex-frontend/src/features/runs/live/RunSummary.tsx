import { clsx } from "clsx";
import { ChevronDown, ChevronUp, CircleSlash, Database, RotateCw, Route } from "lucide-react";
import type { ReactNode } from "react";
import { firstOfKind, useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { indentJson } from "@/shared/format/json";
import { runPath } from "@/shared/navigation/paths";
import { Button, ButtonLink, IconButton } from "@/shared/ui/Button";
import { CopyButton } from "@/shared/ui/CopyButton";
import { Markdown } from "@/shared/ui/Markdown";
import { ReadableText } from "@/shared/ui/ReadableText";
import { LearningStatus } from "../results/LearningStatus";
import { OpenOutput } from "../results/OpenOutput";
import { RunCitations } from "../results/RunCitations";
import { RunFigures } from "../results/RunFigures";
import { TrialTag } from "../results/TrialTag";
import { isWorking, outputSoFar, type Run } from "../state/applyEvent";
import { withLateLearning } from "../state/lateEvents";
import { requestRun, retryRun } from "./canvasRuns";
import { RunFailures, RunRemarks } from "./RunRemarks";
import { isTrial, useRun } from "./runStore";
import { setSharedMemory } from "./sharedMemory";

export function RunSummary() {
  const ending = useRun((run) => run.ending);
  const open = useRun((run) => run.summaryOpen);
  const trial = useRun(isTrial);
  const viewOnly = useViewOnly();
  const learned = useRun((run) => run.learned);
  // A run may go on learning for a while after it has answered.
  const answered = useRun((run) => !run.ending && outputSoFar(run) !== "");
  if (!ending && !answered) return null;
  const title = ending ? "Run summary" : "Run output";

  return (
    <section
      aria-label={title}
      className="nokey flex max-h-[42%] shrink-0 animate-slide-up flex-col border-t bg-card"
    >
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-4 gap-y-1 py-2 pr-2 pl-4">
        <h2 className="font-semibold whitespace-nowrap">{title}</h2>
        {trial && <TrialTag />}
        {ending ? (
          <RunFigures
            runId={ending.execution_id}
            trial={trial}
            summary={withLateLearning(ending.summary, learned)}
          />
        ) : (
          <StillGoing />
        )}
        <div className="ml-auto flex flex-wrap justify-end gap-1">
          {ending && (
            <ButtonLink
              variant="quiet"
              href={runPath(ending.execution_id)}
              title="What this run read and learned"
            >
              <Route className="size-3.5" /> <span className="max-sm:sr-only">Trace this run</span>
            </ButtonLink>
          )}
          {ending && !viewOnly && <RunAgain ending={ending} />}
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

function StillGoing() {
  const working = useRun(
    (run) => run.approvals.length > 0 || [...run.nodes.values()].some(isWorking),
  );
  return (
    <p className="flex-1 text-sm text-muted">
      {working ? "Other steps are still going." : "Saving what it learned…"}
    </p>
  );
}

function RunAgain({ ending }: { ending: NonNullable<Run["ending"]> }) {
  const launch = useRun((run) => run.launch);
  const failed = useRun(({ nodes }) =>
    [...nodes.values()].some(({ status }) => status === "failed"),
  );
  if (!failed && ending.type === "EXECUTION_COMPLETE") return <RunTheOtherWay />;
  if (!launch) return null;
  return (
    <Button title="Answers that are unaffected are reused" onClick={() => retryRun(launch)}>
      <RotateCw className="size-3.5" />
      {failed ? "Retry from the failed node" : "Retry from where it stopped"}
    </Button>
  );
}

function RunTheOtherWay() {
  const hadMemory = useRun((run) => run.launch?.sharedMemory);
  const hasPool = useCanvas((canvas) => firstOfKind(canvas, "memory") !== undefined);
  if (!hasPool) return null;

  function run() {
    setSharedMemory(!hadMemory);
    void requestRun({ trial: isTrial(useRun.getState()) });
  }

  return (
    <Button onClick={run}>
      <RotateCw className="size-3.5" /> Run {hadMemory ? "without" : "with"} shared memory
    </Button>
  );
}

function Outcome({ ending }: Pick<Run, "ending">) {
  const hadMemory = useRun((run) => run.launch?.sharedMemory ?? true);
  const contrast = useRun((run) => run.contrast);
  const learned = useRun((run) => run.learned);
  const citing = useRun(({ launch, nodes }) =>
    [...nodes.values()].some(({ completion }) => completion?.cited?.length)
      ? launch?.id
      : undefined,
  );
  const reply = useRun((run) =>
    run.ending?.type === "EXECUTION_COMPLETE" ? run.ending.output : outputSoFar(run),
  );

  return (
    <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-4 pb-4">
      {ending && (
        <>
          <RunFailures ending={ending} />
          <RunRemarks />
          <LearningStatus work={learned ?? ending.summary} />
        </>
      )}
      {ending?.type !== "EXECUTION_ERROR" && (
        <div className="flex min-h-20 gap-3 max-sm:shrink-0 max-sm:flex-col">
          <Reply text={reply} sharedMemory={hadMemory}>
            {citing && (
              <RunCitations key={citing} runId={citing} ended={!!ending} className="mt-2" />
            )}
          </Reply>
          {contrast && <Reply text={contrast} sharedMemory={!hadMemory} earlier />}
        </div>
      )}
    </div>
  );
}

function Reply({
  text,
  sharedMemory,
  earlier,
  children,
}: {
  text: string;
  sharedMemory: boolean;
  earlier?: boolean;
  children?: ReactNode;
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
        {text && (
          <div className="flex items-center">
            <CopyButton text={text} />
            <OpenOutput title={earlier ? "Earlier reply" : "Reply"} text={text} />
          </div>
        )}
      </div>
      <div tabIndex={0} className="overflow-y-auto px-4 pb-3 -outline-offset-2">
        <div className="max-w-[110ch] text-lg">
          {!text && <p className="text-muted">No text reached an output node.</p>}
          {indentJson(text) ? <ReadableText text={text} /> : <Markdown text={text} />}
        </div>
        {children}
      </div>
    </article>
  );
}
