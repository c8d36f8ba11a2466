import { useMutation } from "@tanstack/react-query";
import { Play, RotateCw, Square } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api, unwrap } from "@/shared/api/client";
import { byRun } from "@/shared/api/runs";
import type { Execution } from "@/shared/api/types";
import { replayPath, runPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { unhandled } from "@/shared/ui/FailedSteps";
import { FormDialog } from "@/shared/ui/Form";
import { Switch } from "@/shared/ui/Switch";
import { stopRun } from "../state/queries";

export function RunActions({ run }: { run: Execution }) {
  const stop = useMutation({ mutationFn: () => stopRun(run.id) });
  const wentWrong = run.status !== "completed" || unhandled(run.failures).length > 0;
  return (
    <>
      <ButtonLink href={replayPath(run.id)}>
        <Play className="size-3.5" /> Replay on the canvas
      </ButtonLink>
      <UnlessViewer of={run}>
        {run.summary ? (
          !run.comparison_id &&
          !run.evaluation_id &&
          !run.thread_id && <Retry run={run} wentWrong={wentWrong} />
        ) : (
          <Button busy={stop.isPending} onClick={() => stop.mutate()}>
            <Square className="size-3 fill-current" /> Stop
          </Button>
        )}
      </UnlessViewer>
    </>
  );
}

function Retry({ run, wentWrong }: { run: Execution; wentWrong: boolean }) {
  const [, navigate] = useLocation();
  const [asking, setAsking] = useState(false);
  const [original, setOriginal] = useState(false);
  const name = wentWrong && run.status !== "cancelled" ? "Retry from the failed node" : "Retry";

  async function retry() {
    if (!original) await saveFirst();
    const request = { params: byRun(run.id), body: { original_graph: original } };
    const started = await unwrap(api.POST("/api/execution/{execution_id}/retry", request));
    navigate(runPath(started.execution_id));
  }

  return (
    <>
      <Button variant={wentWrong ? "primary" : "secondary"} onClick={() => setAsking(true)}>
        <RotateCw className="size-3.5" /> {name}
      </Button>
      {asking && (
        <FormDialog
          title={name}
          description="A new run gets the same input and files. Steps that finished, and that you haven’t changed since, are reused and cost no tokens."
          action="Start the retry"
          submit={retry}
          onClose={() => setAsking(false)}
        >
          <Switch
            label="Use the canvas as it was then"
            hint="Otherwise it runs on the canvas as it is now, so that a fix counts."
            checked={original}
            onChange={setOriginal}
          />
        </FormDialog>
      )}
    </>
  );
}
