import { useQuery } from "@tanstack/react-query";
import { ClipboardPlus } from "lucide-react";
import { useState } from "react";
import { managesCanvas, mayEdit } from "@/features/workspaces/roles";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { byRun } from "@/shared/api/runs";
import type { Canvas, EvaluationCase, Execution, SetEntry } from "@/shared/api/types";
import { evaluationsPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Select, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { CaseFields } from "./cases/CaseFields";
import { addCases, createSet } from "./cases/changes";
import { finished } from "./cases/drafts";
import { savedCanvas, setsOf } from "./cases/queries";

export function SaveAsCase({ run }: { run: Execution }) {
  const fits = run.summary !== null && !run.thread_id && !run.evaluation_id && mayEdit(run);
  const canvas = useQuery({ ...savedCanvas(run.canvas_id), enabled: fits }).data;
  const drafting = useAction({
    async mutationFn() {
      const [drafted, sets] = await Promise.all([
        unwrap(api.GET("/api/execution/{execution_id}/case", { params: byRun(run.id) })),
        queryClient.fetchQuery(setsOf(run.canvas_id)),
      ]);
      return { drafted, sets };
    },
    onError: toastFailure("The run couldn’t be made into a case"),
  });
  if (!fits || !canvas || !managesCanvas(canvas)) return null;
  return (
    <>
      <Button busy={drafting.isPending} onClick={() => drafting.mutate()}>
        {!drafting.isPending && <ClipboardPlus className="size-3.5" />} Save as a case
      </Button>
      {drafting.data && <SaveDialog canvas={canvas} {...drafting.data} onClose={drafting.reset} />}
    </>
  );
}

interface SaveDialogProps {
  canvas: Canvas;
  drafted: EvaluationCase;
  sets: SetEntry[];
  onClose: () => void;
}

function SaveDialog({ canvas, drafted, sets, onClose }: SaveDialogProps) {
  const [draft, setDraft] = useState(drafted);
  const [chosen, setChosen] = useState(sets[0]);
  const [name, setName] = useState(sets.length > 0 ? "" : "Cases");

  async function save() {
    const cases = [finished(draft)];
    if (chosen) await addCases(chosen, cases);
    const set = chosen ?? (await createSet(canvas.id, name.trim(), cases));
    const remedy = { href: evaluationsPath(canvas.id, set.id), label: "Open the set" };
    toast({ tone: "info", title: `Saved in “${set.name}”`, remedy });
  }

  return (
    <FormDialog
      narrow={false}
      title="Save as a case"
      description="It expects this run’s whole answer. Keep what matters, or say what it should have been."
      action="Save case"
      incomplete={!chosen && !name.trim()}
      submit={save}
      onClose={onClose}
    >
      <CaseFields graph={canvas.graph} draft={draft} onChange={setDraft} />
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {sets.length > 0 && (
          <Select
            label="Set"
            value={chosen?.id ?? ""}
            onChange={({ target }) => setChosen(sets.find(({ id }) => id === target.value))}
          >
            {sets.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
            <option value="">A new set…</option>
          </Select>
        )}
        {!chosen && (
          <TextField
            label="Name of the new set"
            maxLength={100}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
      </div>
    </FormDialog>
  );
}
