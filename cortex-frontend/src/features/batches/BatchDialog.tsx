import { useQuery } from "@tanstack/react-query";
import { Files, Table2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { firstOfKind, useCanvas } from "@/features/drawing/store/canvasStore";
import { knownAttachment } from "@/features/files/attachments";
import { FileField } from "@/features/files/FileField";
import { FileList } from "@/features/files/FileList";
import { dismissUploads, READABLE, useUploading } from "@/features/files/uploads";
import { useRun } from "@/features/runs/live/runStore";
import { api, unwrap } from "@/shared/api/client";
import type { TableChoice } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { batchPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { TextArea } from "@/shared/ui/Fields";
import { focusAround } from "@/shared/ui/focus";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { Segmented } from "@/shared/ui/Segmented";
import { Switch } from "@/shared/ui/Switch";
import { ColumnChoice } from "./ColumnChoice";

const MOST_RUNS = 1_000;
const SOURCES = ["files", "rows"] as const;
const ICONS = { files: <Files className="size-3.5" />, rows: <Table2 className="size-3.5" /> };
const UPLOADS = { files: "batch-files", rows: "batch-table" };

const byName = (a: string, b: string) =>
  (knownAttachment(a)?.name ?? "").localeCompare(knownAttachment(b)?.name ?? "", undefined, {
    numeric: true,
  });

export default function BatchDialog({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const canvasId = useCanvas((canvas) => canvas.id);
  const trigger = useCanvas((canvas) => firstOfKind(canvas, "trigger")?.config);
  const sharedMemory = useRun((run) => run.sharedMemory);
  const [source, setSource] = useState<(typeof SOURCES)[number]>("files");
  const [input, setInput] = useState(trigger?.input ?? "");
  // The trigger's files are samples, which the first uploaded file replaces.
  const [ownIds, setOwnIds] = useState<string[]>();
  const ids = ownIds ?? trigger?.batch_attachment_ids ?? [];
  const [table, setTable] = useState<TableChoice>();
  // These files are about the trigger's subject, so the user must opt in to using them for all.
  const sampleIds = trigger?.subject ? (trigger.attachment_ids ?? []) : [];
  const [withSample, setWithSample] = useState(false);
  const uploading = useUploading(UPLOADS[source]);
  useEffect(
    () => () =>
      dismissUploads(({ destination }) => Object.values(UPLOADS).includes(destination.key)),
    [],
  );

  const preview = useQuery({
    queryKey: ["table", table?.attachment_id],
    enabled: table !== undefined,
    queryFn: () =>
      unwrap(
        api.GET("/api/attachments/{attachment_id}/table", {
          params: { path: { attachment_id: table?.attachment_id ?? "" } },
        }),
      ),
  });
  const runs = source === "files" ? ids.length : (preview.data?.rows ?? 0);

  async function start() {
    await saveFirst();
    const items = source === "files" ? { file_ids: [...ids].sort(byName), input } : { table };
    const attachment_ids = withSample ? sampleIds : undefined;
    const body = { canvas_id: canvasId, shared_memory: sharedMemory, attachment_ids, ...items };
    navigate(batchPath((await unwrap(api.POST("/api/batches", { body }))).id));
  }

  return (
    <FormDialog
      narrow={false}
      title="Run once per file or row"
      description="Each gets a run and a subject of its own, and the answers fill a table."
      action={runs > 0 ? `Start ${count(runs, "run")}` : "Start"}
      incomplete={uploading || runs === 0 || runs > MOST_RUNS}
      submit={start}
      onClose={onClose}
    >
      <Segmented
        label="Run for each of"
        options={SOURCES}
        icons={ICONS}
        value={source}
        onChange={setSource}
      />
      {source === "files" ? (
        <div className="grid grid-cols-1 gap-2 [&_ul]:max-h-50">
          <FileField
            label="Files to run"
            hint={`${READABLE} or images. A zip counts as one file.`}
            destination={{
              key: UPLOADS.files,
              onUploaded: ({ id }) => setOwnIds((before = []) => [...new Set([...before, id])]),
            }}
            ids={ids}
            onRemove={(removed) => setOwnIds(ids.filter((id) => id !== removed))}
          />
          {ids.length > 0 && (
            <div className="flex items-center justify-between text-sm text-muted">
              {ownIds
                ? count(ids.length, "file")
                : "These come with the canvas. Files that you add replace them."}
              <Button
                variant="quiet"
                className="h-7"
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget);
                  setOwnIds([]);
                }}
              >
                Remove all
              </Button>
            </div>
          )}
          <TextArea
            label="Input for every run"
            rows={2}
            value={input}
            onChange={({ target }) => setInput(target.value)}
          />
        </div>
      ) : (
        <>
          <FileField
            single
            label="CSV or Excel file"
            hint="CSV, or an Excel file with one sheet. Its first row names the columns."
            accept=".csv,.tsv,.txt,.xlsx"
            destination={{
              key: UPLOADS.rows,
              onUploaded: ({ id }) => setTable({ attachment_id: id }),
            }}
            ids={table ? [table.attachment_id] : []}
            onRemove={() => setTable(undefined)}
          />
          {preview.error && <Notice tone="error">{preview.error.message}</Notice>}
          {table && preview.data && (
            <ColumnChoice preview={preview.data} choice={table} onChange={setTable} />
          )}
        </>
      )}
      {sampleIds.length > 0 && (
        <div className="grid grid-cols-1 gap-2">
          <Switch
            label="Give every run the trigger’s files?"
            hint={`They belong to its subject, ${trigger?.subject}. Leave them out if they hold anything personal.`}
            checked={withSample}
            onChange={setWithSample}
          />
          <FileList ids={sampleIds} />
        </div>
      )}
      {runs > MOST_RUNS && (
        <Notice tone="error">A batch can have {count(MOST_RUNS, "run")}. Split this one.</Notice>
      )}
      {!sharedMemory && <Notice>Shared memory is off, for these runs too.</Notice>}
    </FormDialog>
  );
}
