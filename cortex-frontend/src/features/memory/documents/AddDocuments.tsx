import { FileText, X } from "lucide-react";
import { useState } from "react";
import { DropZone } from "@/features/files/DropZone";
import { MOST_MEGABYTES, READABLE } from "@/features/files/uploads";
import { useFileDrop } from "@/features/files/useFileDrop";
import { count, formatBytes } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { IconButton } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { FormDialog } from "@/shared/ui/Form";
import { FacetField } from "../facts/MemoryFields";
import { addDocuments } from "./additions";

export function AddDocuments({ pool, onClose }: { pool: { id: string }; onClose: () => void }) {
  const { params } = useAddress();
  const [files, setFiles] = useState<File[]>([]);
  const [subject, setSubject] = useState(params.subject ?? "");
  const take = (more: File[]) =>
    setFiles([...new Map([...files, ...more].map((file) => [file.name, file])).values()]);
  const { over, handlers } = useFileDrop(take);

  return (
    <FormDialog
      title="Add documents"
      description="The same name again is a new version. A zip gives a document for each file, and adding it again erases those that it no longer has."
      action={files.length > 0 ? `Add ${count(files.length, "file")}` : "Add"}
      incomplete={files.length === 0}
      submit={async () => addDocuments(pool.id, files, subject.trim())}
      onClose={onClose}
    >
      <div tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none" {...handlers}>
        <DropZone
          label="Files"
          hint={`${READABLE} or zip, up to ${MOST_MEGABYTES} MB each`}
          over={over}
          onFiles={take}
        />
        <ul
          aria-label="Files to add"
          className="max-h-44 divide-y overflow-y-auto rounded-xl border empty:hidden"
        >
          {files.map((file) => (
            <li key={file.name} className="flex h-10 items-center gap-2 pr-1 pl-3">
              <FileText className="text-muted" />
              <span className="flex-1 truncate font-medium">{file.name}</span>{" "}
              <span className="shrink-0 text-sm text-muted">{formatBytes(file.size)}</span>
              <IconButton
                label={`Remove ${file.name}`}
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget);
                  setFiles(files.filter((other) => other !== file));
                }}
              >
                <X className="size-3.5" />
              </IconButton>
            </li>
          ))}
        </ul>
      </div>
      <FacetField
        field="subject"
        optional
        hint="Only runs about them recall these. Without one, every run can."
        poolId={pool.id}
        value={subject}
        onChange={setSubject}
      />
    </FormDialog>
  );
}
