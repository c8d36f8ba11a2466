import { skipToken, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { FileText, FileUp } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { ApiError } from "@/shared/api/client";
import type { ImportReport, Pool } from "@/shared/api/types";
import type { Params } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { Notice } from "@/shared/ui/Notice";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import { useAction } from "@/shared/ui/useAction";
import { FacetField } from "../facts/MemoryFields";
import { refreshMemory } from "../pools/queries";
import { FilePreview } from "./FilePreview";
import { importFile, MOST_MEGABYTES, previewFile } from "./importFile";
import { ImportOutcome } from "./ImportOutcome";
import { ImportQuestion } from "./ImportQuestion";

export function ImportDialog({ pool, onClose }: { pool: Pool; onClose: () => void }) {
  const id = useId();
  // `pick` tells two choices of one file apart, since it may have been saved again in between.
  const [{ file, pick }, setChosen] = useState<{ file?: File; pick: number }>({ pick: 0 });
  const [answers, setAnswers] = useState<Params>({});
  const [subject, setSubject] = useState("");
  const [progress, setProgress] = useState<ImportReport>();
  const sending = useRef<AbortController>(undefined);
  useEffect(() => () => sending.current?.abort(), []);

  const preview = useQuery({
    queryKey: ["import", id, pick, answers],
    queryFn: file
      ? ({ signal }) => previewFile({ poolId: pool.id, file, options: answers, signal })
      : skipToken,
    placeholderData: (last, query) => (query?.queryKey[2] === pick ? last : undefined),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const upload = useAction({
    mutationFn(file: File) {
      setProgress(undefined);
      const { signal } = (sending.current = new AbortController());
      const options = { ...answers, subject: subject.trim() };
      return importFile({ poolId: pool.id, file, options, signal }, setProgress);
    },
    onSettled: () => void refreshMemory(),
  });
  const ambiguity = preview.error instanceof ApiError ? preview.error.ambiguity : undefined;
  const error = preview.error ?? upload.error;
  const answer = (more: Params) => setAnswers({ ...answers, ...more });

  function choose(chosen?: File) {
    setChosen({ file: chosen, pick: pick + 1 });
    setAnswers({});
    upload.reset();
  }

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
    if (ambiguity) {
      return (
        <ImportQuestion
          key={ambiguity.option}
          ambiguity={ambiguity}
          onAnswer={(value) => answer({ [ambiguity.option]: value })}
          onBack={() => choose()}
        />
      );
    }
    return (
      <form
        className="grid grid-cols-1 gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (file) upload.mutate(file);
        }}
      >
        <FilePicker file={file} onChoose={choose} />
        {file && preview.isPending && (
          <ProgressBar
            progress={{ label: `Reading ${file.name}`, done: 0, total: null }}
            format={null}
          />
        )}
        {(preview.data || answers.encoding) && (
          <FilePreview
            preview={preview.data}
            subject={subject.trim()}
            answers={answers}
            onAnswer={answer}
          />
        )}
        {preview.data?.general !== 0 && (
          <FacetField
            field="subject"
            optional
            hint="For rows that name none. Without one, every run can recall them."
            poolId={pool.id}
            value={subject}
            onChange={setSubject}
          />
        )}
        {error && <Notice tone="error">{error.message}</Notice>}
        <div className="flex justify-end gap-2">
          <Button variant="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" variant="primary" disabled={!preview.data || preview.isFetching}>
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
    <div
      className={clsx(
        "relative items-center gap-x-2 gap-y-1 rounded-xl border border-dashed border-edge bg-canvas text-center outline-offset-2 hover:bg-wash has-focus-visible:outline-2",
        file ? "flex flex-wrap px-3 py-2" : "grid justify-items-center px-6 py-8",
      )}
    >
      <Icon className={clsx("text-memory", !file && "mb-1 size-6")} />
      <p className="font-medium">{file?.name ?? "Drop a file here, or click to choose one"}</p>
      <p className="text-sm text-muted">
        {file
          ? "Click to choose another"
          : `CSV, Excel, JSON Lines, a Mem0 export, or notes as text, Markdown, Word, PDF, PowerPoint, HTML or mail, up to ${MOST_MEGABYTES} MB`}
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
