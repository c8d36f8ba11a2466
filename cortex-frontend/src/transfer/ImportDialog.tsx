import { useMutation } from "@tanstack/react-query";
import { FileText, FileUp } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { ApiError } from "@/api/client";
import type { ImportReport, Pool } from "@/api/types";
import { Question } from "@/files/Question";
import { FacetField } from "@/memory/fields";
import { refreshMemory } from "@/memory/queries";
import type { Params } from "@/shell/address";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { ProgressBar } from "@/ui/ProgressBar";
import { ImportOutcome } from "./ImportOutcome";
import { importFile } from "./upload";

const MOST_MEGABYTES = 100;

export function ImportDialog({ pool, onClose }: { pool: Pool; onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const [subject, setSubject] = useState("");
  const [progress, setProgress] = useState<ImportReport>();
  const sending = useRef<AbortController>(undefined);
  useEffect(() => () => sending.current?.abort(), []);

  const upload = useMutation({
    async mutationFn({ file, options }: { file: File; options: Params }) {
      // Browsers report a refusal in mid-upload as a network failure, which would hide the cause.
      if (file.size > MOST_MEGABYTES * 2 ** 20) {
        throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB. Split it into smaller files.`);
      }
      setProgress(undefined);
      const { signal } = (sending.current = new AbortController());
      return importFile({ poolId: pool.id, file, options, signal, onProgress: setProgress });
    },
    onSettled: () => void refreshMemory(),
  });
  const { variables: sent, error } = upload;
  const ambiguity = error instanceof ApiError ? error.ambiguity : undefined;

  function step() {
    if (upload.data) return <ImportOutcome report={upload.data} onClose={onClose} />;
    if (upload.isPending) {
      const label = `${progress ? "Importing" : "Reading"} ${file?.name}`;
      return (
        <div className="grid gap-4">
          <ProgressBar
            progress={{ label, done: progress?.done ?? 0, total: progress?.total ?? null }}
            format={(rows) => rows.toLocaleString()}
          />
          <div className="flex items-center justify-between gap-4">
            <p className="text-sm text-muted">If you stop, the rows done so far stay.</p>
            <Button autoFocus onClick={onClose}>
              Stop
            </Button>
          </div>
        </div>
      );
    }
    if (ambiguity && sent) {
      // Earlier answers go along, since a file can raise several questions.
      const answer = (value: string) =>
        upload.mutate({ ...sent, options: { ...sent.options, [ambiguity.option]: value } });
      return (
        <Question
          action="Import"
          back="Back"
          ambiguity={ambiguity}
          onAnswer={answer}
          onBack={upload.reset}
        />
      );
    }
    return (
      <form
        className="grid gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (file) upload.mutate({ file, options: { subject: subject.trim() } });
        }}
      >
        <FilePicker
          file={file}
          onChoose={(chosen) => {
            setFile(chosen);
            upload.reset();
          }}
        />
        <FacetField
          label="Subject"
          optional
          hint="For rows that name none. Without one, every run can recall them."
          poolId={pool.id}
          value={subject}
          onChange={setSubject}
        />
        {error && <Notice tone="error">{error.message}</Notice>}
        <div className="flex justify-end gap-2">
          <Button variant="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={!file}>
            Import
          </Button>
        </div>
      </form>
    );
  }

  return (
    <Dialog
      title={`Import into ${pool.name}`}
      description="Text is stored as written. Facts that the pool already holds are not added twice."
      onClose={onClose}
    >
      {step()}
    </Dialog>
  );
}

function FilePicker({ file, onChoose }: { file?: File; onChoose: (file: File) => void }) {
  const Icon = file ? FileText : FileUp;
  return (
    <div className="relative grid justify-items-center gap-1 rounded-xl border border-dashed border-edge bg-canvas px-6 py-8 text-center outline-offset-2 hover:bg-wash has-focus-visible:outline-2">
      <Icon className="mb-1 size-6 text-memory" />
      <p className="font-medium">{file?.name ?? "Drop a file here, or click to choose one"}</p>
      <p className="text-sm text-muted">
        CSV, JSON Lines, Markdown, plain text or a Mem0 export, up to {MOST_MEGABYTES} MB
      </p>
      {/* The input covers the box, so the browser itself takes the drop. */}
      <input
        type="file"
        aria-label="File"
        title=""
        className="absolute inset-0 size-full cursor-pointer opacity-0 file:cursor-pointer"
        onChange={({ target }) => target.files?.[0] && onChoose(target.files[0])}
      />
    </div>
  );
}
