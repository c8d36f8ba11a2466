import { Check, Undo2 } from "lucide-react";
import type { Turn } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { Notice } from "@/shared/ui/Notice";
import { useAction } from "@/shared/ui/useAction";
import { undoTurn } from "./queries";

/** Takes back what a turn did to tasks, the profile and facts, or says why it cannot. */
export function UndoTurn({ threadId, turn }: { threadId: string; turn: Turn }) {
  const undo = useAction({ mutationFn: () => undoTurn(threadId, turn.id) });
  if (turn.undo === "done")
    return (
      <p className="flex items-center gap-1.5 text-sm text-muted">
        <Check className="size-3.5" /> Taken back
      </p>
    );
  return (
    <>
      <Button
        variant="quiet"
        title="Take back what this changed in your tasks, profile or memory"
        busy={undo.isPending}
        onClick={(event) => {
          focusAround(event.currentTarget);
          undo.mutate();
        }}
        className="-my-1.5 -ml-2 justify-self-start text-sm"
      >
        <Undo2 className="size-3.5" /> Undo
      </Button>
      {undo.error && <Notice tone="error">{undo.error.message}</Notice>}
    </>
  );
}
