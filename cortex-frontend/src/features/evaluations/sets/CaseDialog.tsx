import { useState } from "react";
import type { EvaluationCase, Graph } from "@/shared/api/types";
import { FormDialog } from "@/shared/ui/Form";
import { toast } from "@/shared/ui/toasts";
import { CaseFields } from "../cases/CaseFields";
import { addCases, replaceCase } from "../cases/changes";
import { finished, NEW_CASE } from "../cases/drafts";
import type { SetAddress } from "../cases/queries";

interface CaseDialogProps {
  graph: Graph;
  set: SetAddress;
  /** Without it, a new case is added. */
  saved?: EvaluationCase;
  onClose: () => void;
}

export function CaseDialog({ graph, set, saved, onClose }: CaseDialogProps) {
  const [draft, setDraft] = useState(saved ?? NEW_CASE);

  async function save() {
    if (!saved) return addCases(set, [finished(draft)]);
    if (await replaceCase(set, saved, finished(draft))) return;
    const title = "That case was changed elsewhere";
    toast({ tone: "info", lasting: true, title, detail: "Yours is kept too, at the end." });
  }

  return (
    <FormDialog
      narrow={false}
      title={saved ? "Edit case" : "New case"}
      description="It runs as a trial, which sends nothing and leaves your memory as it is."
      action="Save case"
      submit={save}
      onClose={onClose}
    >
      <CaseFields graph={graph} draft={draft} onChange={setDraft} />
    </FormDialog>
  );
}
