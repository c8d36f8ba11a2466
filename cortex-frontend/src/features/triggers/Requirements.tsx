import { useQuery } from "@tanstack/react-query";
import { CircleDashed, Play } from "lucide-react";
import { Link } from "wouter";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { startEvaluation } from "@/features/evaluations/results/queries";
import { RESULTS } from "@/features/evaluations/results/wording";
import { withProvider } from "@/features/provider/withProvider";
import type { Requirement } from "@/shared/api/types";
import { evaluationPath, evaluationsPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { Refusal } from "@/shared/ui/Refusal";
import { StatusLabel, type Status } from "@/shared/ui/StatusLabel";
import { useAction } from "@/shared/ui/useAction";
import { useManagesTriggers } from "./actions";
import { publicationsOf, refreshTriggers } from "./queries";

const STATES: Record<Requirement["state"], Status> = {
  untried: { word: "Not run on this version", icon: CircleDashed, tone: "muted" },
  running: RESULTS.running,
  failed: RESULTS.failed,
  passed: RESULTS.passed,
};

/** The sets of cases that the open canvas must pass before it is published. */
export function Requirements() {
  const canvasId = useCanvas((canvas) => canvas.id);
  const requirements = useQuery(publicationsOf(canvasId)).data?.requirements;
  if (!requirements?.length) return null;
  return (
    <section aria-label="Required cases" tabIndex={-1} className="rounded-xl border outline-none">
      <h3 className="px-4 pt-2.5 text-sm text-muted">Must pass before it is published</h3>
      <ul className="divide-y">
        {requirements.map((requirement) => (
          <Row key={requirement.set_id} canvasId={canvasId} {...requirement} />
        ))}
      </ul>
    </section>
  );
}

function Row({ canvasId, set_id, name, state, evaluation_id }: Requirement & { canvasId: string }) {
  const manages = useManagesTriggers();
  const start = useAction({
    mutationFn: () => startEvaluation(canvasId, { set_id }).finally(refreshTriggers),
  });
  return (
    <li aria-label={name} className="grid grid-cols-1 gap-2 px-4 py-2">
      <div className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-1">
        <Link href={evaluationsPath(canvasId, set_id)} className="font-medium hover:underline">
          {name}
        </Link>
        <div role="status" className="mr-auto">
          <StatusLabel status={STATES[state]} />
        </div>
        {evaluation_id && (
          <Link href={evaluationPath(evaluation_id)} className="text-link">
            See results
          </Link>
        )}
        {manages && (state === "untried" || state === "failed") && (
          <Button
            busy={start.isPending}
            onClick={({ currentTarget }) => {
              focusAround(currentTarget);
              void withProvider(() => start.mutate());
            }}
          >
            {!start.isPending && <Play className="size-3 fill-current" />} Run cases
          </Button>
        )}
      </div>
      {start.error && <Refusal lead="The cases didn’t start." error={start.error} />}
    </li>
  );
}
