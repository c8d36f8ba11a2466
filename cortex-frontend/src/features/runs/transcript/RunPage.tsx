import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { Citations } from "@/features/memory/passages/Citations";
import { isViewer } from "@/features/workspaces/roles";
import { queryClient } from "@/shared/api/queryClient";
import { runKey, runOf } from "@/shared/api/runs";
import type { Execution } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import {
  batchPath,
  comparisonPath,
  evaluationPath,
  originOf,
  runPath,
} from "@/shared/navigation/paths";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { RunFigures } from "../results/RunFigures";
import { RunInput, TextSection } from "../results/TextSection";
import { ABOUT_TRIALS, TrialTag } from "../results/TrialTag";
import { outputSoFar } from "../state/applyEvent";
import { withLateLearning } from "../state/lateEvents";
import { memoryOf, runLabel, setupOf } from "../state/queries";
import { RUN_STATUSES, storedStatus } from "../state/statuses";
import { nameAt, nodePath } from "../state/stepPaths";
import { useFollowedRun } from "../state/useFollowedRun";
import { ResultHeading, ResultPage, ResultSheet } from "./ResultPage";
import { RunActions } from "./RunActions";
import { RunCalls } from "./RunCalls";
import { RunMemory } from "./RunMemory";
import { RunTurns } from "./RunTurns";
import { RunVisibility } from "./RunVisibility";
import { Timeline } from "./Timeline";

interface RunPageProps {
  id: string;
  /** What other features offer to do with a run. */
  actions: (run: Execution) => ReactNode;
}

export default function RunPage({ id, actions }: RunPageProps) {
  return (
    <ResultPage title="Transcript" noun="run" query={useQuery(runOf(id))}>
      {(run) => <Transcript run={run} actions={actions(run)} />}
    </ResultPage>
  );
}

function Transcript({ run, actions }: { run: Execution; actions: ReactNode }) {
  const ended = run.summary !== null;
  const { data: setup, error, refetch } = useQuery(setupOf(run.id));
  const live = useFollowedRun(ended ? undefined : run.id, () =>
    queryClient.invalidateQueries({ queryKey: runKey(run.id) }),
  );
  const learned = useQuery(memoryOf(run.id, ended)).data;
  if (error) return <Failure title="This run didn’t load" error={error} retry={refetch} />;
  if (!setup) return <Loading />;

  const output = ended ? run.output : outputSoFar(live);
  const status =
    ended || live.status === "idle"
      ? storedStatus(run)
      : RUN_STATUSES[live.reconnecting ? "reconnecting" : live.status];
  return (
    <ResultSheet>
      <ResultHeading
        back={originOf(run)}
        title={runLabel(run) ?? `Run of ${formatMoment(run.created_at)}`}
        facts={
          <>
            <div role="status" aria-label="Run status">
              <StatusLabel status={status} />
            </div>
            <Circumstances run={run} />
            {run.summary && (
              <RunFigures
                inFull
                trial={run.trial}
                runId={run.id}
                summary={withLateLearning(run.summary, learned)}
              />
            )}
          </>
        }
      >
        {actions}
        <RunActions run={run} />
      </ResultHeading>
      {run.error && <Notice tone={run.status === "failed" ? "error" : "info"}>{run.error}</Notice>}
      {!ended &&
        live.approvals.map((approval) => (
          <ApprovalCard
            key={approval.id}
            approval={approval}
            readOnly={isViewer(run)}
            context={nameAt(setup, nodePath(approval.path))}
          />
        ))}
      {run.conversation_key && <RunTurns runId={run.id} conversationKey={run.conversation_key} />}
      <div className="grid grid-cols-1 gap-4 @3xl:grid-cols-2">
        <RunInput setup={setup} />
        <TextSection title="Answer" text={output}>
          {output ? (
            <Markdown text={output} className="text-lg" />
          ) : (
            <p className="text-lg text-muted">
              {ended ? "No text reached an output node." : "The run is still going."}
            </p>
          )}
          <Citations passages={run.citations} />
        </TextSection>
      </div>
      <Timeline run={run} setup={setup} nodes={live.nodes} />
      <RunCalls runId={run.id} setup={setup} />
      {run.comparison_id ? (
        <Notice>This run is half of a comparison, so it wrote nothing to your pools.</Notice>
      ) : run.trial ? (
        <Notice>{ABOUT_TRIALS}</Notice>
      ) : (
        <RunMemory run={run} ended={ended} />
      )}
    </ResultSheet>
  );
}

function Circumstances({ run }: { run: Execution }) {
  const related = [
    [run.retry_of && runPath(run.retry_of), "Retry of an earlier run"],
    [run.batch_id && batchPath(run.batch_id), "Part of a batch"],
    [run.evaluation_id && evaluationPath(run.evaluation_id), "Part of an evaluation"],
    [run.comparison_id && comparisonPath(run.comparison_id), "Part of a comparison"],
  ];
  return (
    <>
      <span>Run by {run.started_by}</span>
      <RunVisibility run={run} />
      {run.trial && !run.comparison_id && <TrialTag />}
      {runLabel(run) && <span>{formatMoment(run.created_at)}</span>}
      {run.subject && <span>about {run.subject}</span>}
      {!run.shared_memory && <span>Shared memory off</span>}
      {related.map(
        ([href, name]) =>
          href && (
            <Link key={href} href={href} className="text-link">
              {name}
            </Link>
          ),
      )}
    </>
  );
}
