import { useMutation } from "@tanstack/react-query";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Notice, STACKED_ON_PHONES } from "@/shared/ui/Notice";
import { toastFailure } from "@/shared/ui/toasts";
import { byPool, refreshMemory } from "./queries";

/** Why a pool's facts are held up, if they are. In a `narrow` place the button goes below. */
export function LearningNotice({ pool, narrow }: { pool: Pool; narrow?: boolean }) {
  const retry = useMutation({
    mutationFn: () => api.POST("/api/pools/{pool_id}/retry-learning", { params: byPool(pool.id) }),
    onSuccess: refreshMemory,
    onError: toastFailure("Couldn’t try again"),
  });
  if (!pool.learning_error) return null;

  const button = (
    <UnlessViewer of={pool}>
      <Button busy={retry.isPending} onClick={() => retry.mutate()}>
        Try again
      </Button>
    </UnlessViewer>
  );
  return (
    <Notice tone="error" className={STACKED_ON_PHONES} actions={!narrow && button}>
      <p>
        <b className="font-semibold">Learning is held up.</b> {pool.learning_error}
        {!narrow && " What was said is kept, and can be recalled."}
      </p>
      {narrow && <div className="mt-2 empty:hidden">{button}</div>}
    </Notice>
  );
}
