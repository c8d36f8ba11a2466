import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { refreshApprovals } from "@/features/approvals/queries";
import { api } from "@/shared/api/client";
import type { TriggerFailure } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { canvasPath, runPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { closeMenu } from "@/shared/ui/Menu";
import { Notice } from "@/shared/ui/Notice";

export default function FailureList({ failures }: { failures: TriggerFailure[] }) {
  const dismissing = useMutation({
    mutationFn: () => api.DELETE("/api/attention/failures").then(refreshApprovals),
    // The badge goes, and would take the focus with it.
    onSuccess: () => document.querySelector("main")?.focus(),
  });
  return (
    <>
      <div className="flex items-center justify-between pl-2">
        <h2 className="font-semibold">Triggers that failed</h2>
        <Button variant="quiet" busy={dismissing.isPending} onClick={() => dismissing.mutate()}>
          {failures.length > 1 ? "Dismiss all" : "Dismiss"}
        </Button>
      </div>
      {dismissing.error && <Notice tone="error">{dismissing.error.message}</Notice>}
      <hr className="-mx-1 my-1" />
      <ul className="max-h-[min(24rem,60vh)] overflow-y-auto">
        {failures.map(({ trigger_id, canvas_id, canvas_name, execution_id, message, at }) => (
          <li key={execution_id ?? trigger_id}>
            <Link
              href={execution_id ? runPath(execution_id) : canvasPath(canvas_id)}
              onClick={({ currentTarget }) => closeMenu(currentTarget)}
              className="block rounded-lg px-2 py-1.5 -outline-offset-2 hover:bg-wash"
            >
              <span className="flex items-baseline justify-between gap-3">
                <span className="truncate font-medium">{canvas_name}</span>{" "}
                <span className="shrink-0 text-sm text-muted">{formatMoment(at)}</span>
              </span>{" "}
              <span className="line-clamp-3 text-sm text-muted">
                {!execution_id && "It couldn’t start. "}
                {message}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
