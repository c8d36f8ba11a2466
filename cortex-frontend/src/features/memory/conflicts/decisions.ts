import { api, unwrap } from "@/shared/api/client";
import type { Conflict, Decision } from "@/shared/api/types";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { refreshMemory } from "../pools/queries";
import { describeOutcome } from "./explanations";

export const WHILE_OPEN =
  "While a conflict is open, agents get both facts, dated and marked as disputed.";

const byId = ({ id }: Conflict) => ({ params: { path: { conflict_id: id } } });

export const draftMerge = (conflict: Conflict) =>
  unwrap(api.POST("/api/conflicts/{conflict_id}/draft-merge", byId(conflict)));

// Refresh after a refusal too, since it mostly means that the conflict changed elsewhere.
export async function settleConflict(conflict: Conflict, body: Decision) {
  await api
    .POST("/api/conflicts/{conflict_id}/resolve", { ...byId(conflict), body })
    .finally(refreshMemory);
  const kept = {
    keep_a: conflict.a.text,
    keep_b: conflict.b.text,
    merge: body.text,
    dismiss: null,
  };
  toast({
    key: conflict.id,
    tone: "memory",
    title: describeOutcome(conflict, body.action),
    detail: kept[body.action] ?? undefined,
    undo: () => reopenConflict(conflict),
  });
}

export async function reopenConflict(conflict: Conflict) {
  await api
    .POST("/api/conflicts/{conflict_id}/undo", byId(conflict))
    .finally(refreshMemory)
    .then(
      () => toast({ key: conflict.id, tone: "memory", title: "The conflict is open again" }),
      toastFailure("Couldn’t undo that"),
    );
}
