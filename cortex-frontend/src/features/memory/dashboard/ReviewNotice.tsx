import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { dashboardPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Notice, STACKED_ON_PHONES } from "@/shared/ui/Notice";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { byPool, refreshMemory } from "../pools/queries";

async function recheck(poolId: string) {
  const { queued, without_run: orphans } = await unwrap(
    api.POST("/api/pools/{pool_id}/recheck", { params: byPool(poolId) }),
  );
  await refreshMemory();
  const outcomes = [
    queued > 0 && "Each is confirmed, reworded or retired, by what its run said.",
    orphans > 0 &&
      `${count(orphans, "fact has", "facts have")} no run left to check against. Edit or retire what is wrong.`,
  ];
  toast({
    tone: "memory",
    title: queued > 0 ? `Rechecking ${count(queued, "fact")}` : "Nothing could be rechecked",
    detail: outcomes.filter(Boolean).join(" "),
    lasting: true,
  });
}

export function ReviewNotice({ pool }: { pool: Pool }) {
  const rechecking = useMutation({
    mutationFn: recheck,
    onError: toastFailure("The recheck didn’t start"),
  });
  if (pool.needs_review === 0) return null;

  return (
    <Notice
      className={STACKED_ON_PHONES}
      actions={
        <UnlessViewer of={pool}>
          <Button busy={rechecking.isPending} onClick={() => rechecking.mutate(pool.id)}>
            Recheck
          </Button>
        </UnlessViewer>
      }
    >
      <b className="font-semibold">
        {count(pool.needs_review, "fact needs", "facts need")} review.
      </b>{" "}
      An earlier version wrote facts from runs by sentence rules, and they may be false.{" "}
      <Link
        href={dashboardPath({ pool: pool.id, needs_review: "true" })}
        className="text-link whitespace-nowrap"
      >
        Show them
      </Link>
    </Notice>
  );
}
