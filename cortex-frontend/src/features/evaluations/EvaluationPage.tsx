import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw, Square } from "lucide-react";
import { useLocation } from "wouter";
import {
  EmptyNote,
  ResultHeading,
  ResultPage,
  ResultSheet,
} from "@/features/runs/transcript/ResultPage";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { Evaluation } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { useAddress, withParams } from "@/shared/navigation/address";
import { canvasPath, evaluationPath, evaluationsPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { ErrorNotice } from "@/shared/ui/ErrorNotice";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { CaseResults } from "./results/CaseResults";
import { CompareWith } from "./results/CompareWith";
import { Comparison } from "./results/Comparison";
import { Figures } from "./results/Figures";
import { resultsOf, startEvaluation, stopEvaluation, type Results } from "./results/queries";
import { ReplayResults } from "./results/ReplayResults";
import { describeVariant, outOf, statusOf } from "./results/wording";

export default function EvaluationPage({ id }: { id: string }) {
  return (
    <ResultPage title="Evaluation" noun="evaluation" query={useQuery(resultsOf(id))}>
      {(results) => <Sheet results={results} />}
    </ResultPage>
  );
}

function Sheet({ results }: { results: Results }) {
  const { evaluation, cases } = results;
  const { canvas_id, canvas_name, memory_id, running } = evaluation;
  const { against } = useAddress().params;
  const other = useQuery({ ...resultsOf(against ?? ""), enabled: Boolean(against) });
  const done = evaluation.cases - running;

  return (
    <ResultSheet>
      <ResultHeading
        back={{
          href: evaluationsPath(canvas_id, evaluation.set_id),
          name: `Evaluations of ${canvas_name}`,
        }}
        title={memory_id ? "Replay after a correction" : evaluation.name}
        facts={
          <>
            <div role="status" aria-label="Evaluation status">
              <StatusLabel status={statusOf(evaluation)} />
            </div>
            {!memory_id && <span>{describeVariant(evaluation)}</span>}
            <span>Run by {evaluation.started_by}</span>
            <span>{formatMoment(evaluation.created_at)}</span>
          </>
        }
      >
        {!memory_id && <CompareWith evaluation={evaluation} other={other.data?.evaluation} />}
        <ButtonLink href={canvasPath(canvas_id)}>Open the canvas</ButtonLink>
        <UnlessViewer of={evaluation}>
          {running > 0 ? <Stop evaluation={evaluation} /> : <RunAgain evaluation={evaluation} />}
        </UnlessViewer>
      </ResultHeading>
      {running > 0 && (
        <ProgressBar
          format={null}
          progress={{
            label: `${outOf(done, evaluation.cases)} have run`,
            done,
            total: evaluation.cases,
          }}
        />
      )}
      {other.error && <ErrorNotice error={other.error} />}
      {cases.length === 0 ? (
        <EmptyNote>Its runs have been deleted.</EmptyNote>
      ) : memory_id ? (
        <ReplayResults {...results} factId={memory_id} />
      ) : other.data ? (
        <Comparison key={against} {...inOrder(results, other.data)} />
      ) : (
        <>
          <Figures after={evaluation} />
          <CaseResults cases={cases} />
        </>
      )}
    </ResultSheet>
  );
}

/** The earlier revision is the one before, or of one revision the one that was run first. */
function inOrder(one: Results, other: Results) {
  const [a, b] = [one.evaluation, other.evaluation];
  const later =
    (a.revision ?? 0) - (b.revision ?? 0) || Date.parse(a.created_at) - Date.parse(b.created_at);
  return later > 0 ? { before: other, after: one } : { before: one, after: other };
}

function Stop({ evaluation }: { evaluation: Evaluation }) {
  const stop = useMutation({
    mutationFn: () => stopEvaluation(evaluation.id),
    onError: toastFailure("It wasn’t stopped"),
  });
  return (
    <Button busy={stop.isPending} onClick={() => stop.mutate()}>
      <Square className="size-3 fill-current" /> Stop
    </Button>
  );
}

function RunAgain({
  evaluation: { id, canvas_id, set_id, provider, model },
}: {
  evaluation: Evaluation;
}) {
  const [, navigate] = useLocation();
  const start = useAction({
    mutationFn: () => startEvaluation(canvas_id, { set_id, provider, model }),
    onError: toastFailure("The cases didn’t start"),
  });
  if (!set_id) return null;
  const show = (next: Evaluation) => navigate(withParams(evaluationPath(next.id), { against: id }));
  return (
    <Button
      title="Run the set on the canvas as it is now, and compare with this"
      busy={start.isPending}
      onClick={() => start.mutate(undefined, { onSuccess: show })}
    >
      {!start.isPending && <RotateCw className="size-3.5" />} Run again
    </Button>
  );
}
