import { useMutation } from "@tanstack/react-query";
import { Check, Download, RotateCw, Square, X } from "lucide-react";
import { useState } from "react";
import { decideAll } from "@/features/approvals/queries";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { mayEdit } from "@/features/workspaces/roles";
import { api, unwrap } from "@/shared/api/client";
import type { Batch, BatchRow } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { FormDialog } from "@/shared/ui/Form";
import { saveFile } from "@/shared/ui/saveFile";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { choiceProps, useAction } from "@/shared/ui/useAction";
import { byBatch, refreshBatch } from "./queries";
import { isBusy, pendingApproval } from "./rows";

export function BatchActions({ batch, rows }: { batch: Batch; rows: BatchRow[] }) {
  const params = byBatch(batch.id);
  const refresh = () => refreshBatch(batch.id);
  const [stopping, setStopping] = useState(false);
  const unfinished = rows.filter((row) => isBusy(row) || pendingApproval(row)).length;
  const failed = rows.filter(({ result }) => ["failed", "partly_failed"].includes(result)).length;
  const stopped = rows.filter(({ result }) => result === "cancelled").length;

  const retry = useAction({
    mutationFn: () => saveFirst().then(() => api.POST("/api/batches/{batch_id}/retry", { params })),
    onSettled: refresh,
    onError: toastFailure("Not every row was retried"),
  });
  const save = useMutation({
    async mutationFn() {
      const file = await unwrap(
        api.GET("/api/batches/{batch_id}/export", { params, parseAs: "blob" }),
      );
      saveFile(`${batch.canvas_name} ${batch.created_at.slice(0, 10)}.csv`, file ?? new Blob());
    },
    onError: toastFailure("The export failed"),
  });

  const again = [failed && `${failed} failed`, stopped && `${stopped} stopped`].filter(Boolean);
  return (
    <>
      {again.length > 0 && mayEdit(batch) && (
        <Button
          title="They run on the canvas as it is now"
          busy={retry.isPending}
          onClick={() => retry.mutate()}
        >
          <RotateCw className="size-3.5" /> Retry {again.join(" and ")}
        </Button>
      )}
      {unfinished > 0 && mayEdit(batch) && (
        <Button onClick={() => setStopping(true)}>
          <Square className="size-3 fill-current" /> Stop
        </Button>
      )}
      <Button
        title="Every row, whatever the filter"
        busy={save.isPending}
        onClick={() => save.mutate()}
      >
        <Download className="size-3.5" /> Export CSV
      </Button>
      {stopping && (
        <FormDialog
          destructive
          title={`Stop ${count(unfinished, "run")}?`}
          description="That includes those that wait for your approval. Finished rows stay, and you can retry the stopped ones."
          action="Stop them"
          submit={() => api.POST("/api/batches/{batch_id}/cancel", { params }).finally(refresh)}
          onClose={() => setStopping(false)}
        />
      )}
    </>
  );
}

interface DecisionBarProps {
  batchId: string;
  approvalIds: string[];
  onClear: () => void;
}

export function DecisionBar({ batchId, approvalIds: ids, onClear }: DecisionBarProps) {
  const deciding = useAction({
    mutationFn: (decision: "approve" | "reject") => decideAll(ids, decision),
    onSuccess: (outcome) => toast({ key: "decided", tone: "info", title: outcome }),
    onSettled: () => refreshBatch(batchId),
    onError: toastFailure("Not all of them were decided"),
  });

  if (ids.length === 0) return null;

  const amount = ids.length.toLocaleString();
  return (
    <div
      role="group"
      aria-label="Selection"
      className="floating absolute inset-x-0 bottom-6 z-20 mx-auto flex w-fit max-w-[96%] animate-appear flex-wrap items-center gap-1 p-1 pl-3"
    >
      <p role="status" className="mr-2 font-medium tabular-nums">
        {amount} selected
      </p>
      <Button variant="danger" {...choiceProps(deciding, "reject")}>
        <X /> Reject {amount}
      </Button>
      <Button variant="primary" {...choiceProps(deciding, "approve")}>
        <Check /> Approve {amount}
      </Button>
      <Button
        variant="quiet"
        onClick={({ currentTarget }) => {
          focusAround(currentTarget);
          onClear();
        }}
      >
        Clear
      </Button>
    </div>
  );
}
