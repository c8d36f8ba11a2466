import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, unwrap } from "@/api/client";
import type { Pool } from "@/api/types";
import { dashboardPath } from "@/memory/paths";
import { byPool, refreshMemory } from "@/memory/queries";
import { UnlessViewer } from "@/teams/UnlessViewer";
import { Button } from "@/ui/Button";
import { count } from "@/ui/format";
import { Notice, STACKED_ON_PHONES } from "@/ui/Notice";
import { toast, toastFailure } from "@/ui/toasts";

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
