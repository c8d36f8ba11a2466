import { FileUp, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { DropZone } from "@/features/files/DropZone";
import { useFileDrop } from "@/features/files/useFileDrop";
import { managesCanvas } from "@/features/workspaces/roles";
import type { Canvas, CaseSet, EvaluationCase } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { ErrorNotice } from "@/shared/ui/ErrorNotice";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { addCases, readCaseFile, removeCases } from "../cases/changes";
import { CaseDialog } from "./CaseDialog";
import { CaseList } from "./CaseList";

const FILE_TYPES = ".csv,.tsv,.xlsx,.json,.jsonl";
const FILE_HINT = "CSV or Excel with the columns “input” and “expected”, or JSON Lines";

/** A set's cases, and the ways to add more. */
export function SetCases({ canvas, set }: { canvas: Canvas; set: CaseSet }) {
  const [editing, setEditing] = useState<{ saved?: EvaluationCase }>();
  const chooser = useRef<HTMLInputElement>(null);
  const upload = useAction({
    async mutationFn(files: File[]) {
      const read = await Promise.all(files.map(readCaseFile));
      const cases = read.flatMap((file) => file.cases);
      const leftOut = [...new Set(read.flatMap((file) => file.left_out))].map((it) => `“${it}”`);
      await addCases(set, cases);
      toast({
        tone: "info",
        title: `Added ${count(cases.length, "case")}`,
        detail:
          leftOut.length > 0 ? `Left out, as no part of a case: ${leftOut.join(", ")}` : undefined,
        undo: () => void removeCases(set, cases).catch(toastFailure("They weren’t removed")),
      });
    },
  });
  const take = (files: File[]) => files.length > 0 && upload.mutate(files);
  const { over, handlers } = useFileDrop(take);
  const isEmpty = set.cases.length === 0;

  if (!managesCanvas(canvas)) return !isEmpty && <CaseList set={set} />;
  return (
    <>
      <div {...handlers} className="grid grid-cols-1 gap-4">
        {!isEmpty && <CaseList set={set} onEdit={(saved) => setEditing({ saved })} />}
        {isEmpty && (
          <DropZone
            label="File of cases"
            hint={FILE_HINT}
            accept={FILE_TYPES}
            over={over}
            onFiles={take}
          />
        )}
        {upload.error && <ErrorNotice error={upload.error} />}
        <div className="flex flex-wrap items-center gap-2">
          <Button variant={isEmpty ? "primary" : "secondary"} onClick={() => setEditing({})}>
            <Plus className="size-3.5" /> Add case
          </Button>
          <Button
            title={FILE_HINT}
            busy={upload.isPending}
            onClick={() => chooser.current?.click()}
          >
            {!upload.isPending && <FileUp className="size-3.5" />} Upload cases
          </Button>
          <input
            ref={chooser}
            type="file"
            hidden
            multiple
            accept={FILE_TYPES}
            onChange={({ target }) => {
              take([...(target.files ?? [])]);
              target.value = ""; // Or choosing the same file again would do nothing.
            }}
          />
          <p className="ml-1 text-sm text-muted">
            {over ? "Drop it to add its cases." : "Or press Save as a case on a run’s transcript."}
          </p>
        </div>
      </div>
      {editing && (
        <CaseDialog
          graph={canvas.graph}
          set={set}
          saved={editing.saved}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
