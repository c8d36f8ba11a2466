import { clsx } from "clsx";
import { Database, MessagesSquare, Trash2, Wrench } from "lucide-react";
import { COVERS_ROW } from "@/features/runs/history/HistoryFrame";
import type { CaseSet, EvaluationCase } from "@/shared/api/types";
import { count, countMemories } from "@/shared/format/format";
import { IconButton } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { Tag } from "@/shared/ui/Tag";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { addCases, removeCases } from "../cases/changes";
import { describeCheck } from "../cases/checks";
import { labelOf } from "../cases/drafts";

interface CaseListProps {
  set: CaseSet;
  /** Without it, the cases can only be read. */
  onEdit?: (saved: EvaluationCase) => void;
}

export function CaseList({ set, onEdit }: CaseListProps) {
  const removal = useAction({
    mutationFn: ({ saved }: { saved: EvaluationCase; at: number }) => removeCases(set, [saved]),
    onSuccess: (_, { saved, at }) =>
      toast({
        key: `deleted ${set.id} ${set.revision}`,
        tone: "info",
        title: "Case deleted",
        undo: () => void addCases(set, [saved], at).catch(toastFailure("It wasn’t brought back")),
      }),
    onError: toastFailure("The case wasn’t deleted"),
  });

  return (
    <ul aria-label="Cases" className="relative -mx-5 max-h-120 divide-y overflow-y-auto border-y">
      {set.cases.map((saved, at) => (
        <li
          key={at}
          className={clsx(
            "relative flex items-center gap-3 px-5 py-2",
            onEdit && "hover:bg-canvas",
          )}
        >
          <div className="grid min-w-0 flex-1 grid-cols-1">
            {onEdit ? (
              <button className={clsx(COVERS_ROW, "text-left")} onClick={() => onEdit(saved)}>
                {labelOf(saved)}
              </button>
            ) : (
              <p className="font-medium">{labelOf(saved)}</p>
            )}
            <p className={clsx("text-sm text-muted", onEdit && "truncate")}>
              {saved.turns.flatMap(({ checks }) => checks.map(describeCheck)).join(" · ")}
            </p>
          </div>
          <Extras of={saved} />
          {onEdit && (
            <IconButton
              label={`Delete case ${at + 1}`}
              className="relative -mr-2"
              onClick={({ currentTarget }) => {
                focusAround(currentTarget);
                removal.mutate({ saved, at });
              }}
            >
              <Trash2 className="size-3.5" />
            </IconButton>
          )}
        </li>
      ))}
    </ul>
  );
}

function Extras({ of: { turns, memories, answers } }: { of: EvaluationCase }) {
  const given = Object.keys(answers).length;
  return (
    <div className="flex gap-1.5 @max-2xl:hidden">
      {turns.length > 1 && <Tag icon={MessagesSquare}>{count(turns.length, "turn")}</Tag>}
      {memories.length > 0 && <Tag icon={Database}>{countMemories(memories.length)}</Tag>}
      {given > 0 && <Tag icon={Wrench}>{count(given, "tool answer")}</Tag>}
    </div>
  );
}
