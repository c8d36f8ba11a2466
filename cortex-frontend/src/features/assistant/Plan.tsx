import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronRight, CircleDashed, Route, Workflow } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import type { Run } from "@/features/runs/state/applyEvent";
import { NODE_STATUSES } from "@/features/runs/state/statuses";
import type { Turn } from "@/shared/api/types";
import { canvasPath, runPath } from "@/shared/navigation/paths";
import { Button, buttonStyle } from "@/shared/ui/Button";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { toastFailure } from "@/shared/ui/toasts";
import { keepAsCanvas } from "./queries";
import { watchRun } from "./threadRuns";
import { stepStatus } from "./turns";

const NOT_BEGUN = { word: "To come", icon: CircleDashed, tone: "muted" } as const;

/** A turn's steps: open while several are under way, and one quiet line afterwards. */
export function Plan({ threadId, turn, run }: { threadId: string; turn: Turn; run?: Run }) {
  const { steps, routing, execution_id: runId } = turn;
  const [, navigate] = useLocation();
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? (turn.reply === null && steps.length > 1);
  const failed = steps.filter((step) => stepStatus(step, run) === "failed").length;
  const keep = useMutation({
    mutationFn: () => keepAsCanvas(threadId, turn.id),
    onError: toastFailure("No canvas was made"),
  });

  return (
    <div className="grid grid-cols-1 gap-1.5 text-sm text-muted">
      <button
        aria-expanded={open}
        onClick={() => {
          setToggled(!open);
          if (runId) watchRun(runId);
        }}
        className="flex max-w-full items-center gap-1 justify-self-start rounded hover:text-text"
      >
        <ChevronRight className={clsx("-ml-0.5 size-3.5", open && "rotate-90")} />
        <span className="sr-only">Steps: </span>
        <span className="truncate">{steps.map(({ title }) => title).join(" · ")}</span>
        {failed > 0 && <span className="shrink-0"> ({failed} failed)</span>}
      </button>
      {open && (
        <div className="grid grid-cols-1 rounded-xl border">
          <ol aria-label="Steps" className="grid grid-cols-1 gap-1.5 px-3 py-2.5">
            {steps.map((step) => {
              const status = stepStatus(step, run);
              return (
                <li key={step.id} className="flex items-center justify-between gap-3">
                  <span className="truncate text-base text-text">{step.title}</span>{" "}
                  <StatusLabel status={status ? NODE_STATUSES[status] : NOT_BEGUN} />
                </li>
              );
            })}
          </ol>
          <div className="flex flex-wrap items-center border-t py-1 pr-1 pl-3">
            <p className="flex-1 basis-48 py-1 max-sm:basis-full">{routing && describe(routing)}</p>
            {runId && (
              <Link href={runPath(runId)} className={`${buttonStyle("quiet")} -ml-2`}>
                <Route className="size-3.5" /> Transcript
              </Link>
            )}
            <Button
              variant="quiet"
              title="Copy these steps to a canvas of your own"
              busy={keep.isPending}
              onClick={() =>
                keep.mutate(undefined, { onSuccess: ({ id }) => navigate(canvasPath(id)) })
              }
            >
              <Workflow className="size-3.5" /> Open on canvas
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}

function describe({ planner, confidence, fallback_reason }: NonNullable<Turn["routing"]>): string {
  const sure = typeof confidence === "number" && `${Math.round(confidence * 100)}% sure`;
  const who =
    planner === "llm"
      ? `Planned by the model${sure ? `, ${sure}` : ""}.`
      : `Planned by rules.${sure ? ` The model was ${sure}.` : ""}`;
  return `${who} ${fallback_reason ?? ""}`;
}
