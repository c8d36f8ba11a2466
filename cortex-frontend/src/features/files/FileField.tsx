import { clsx } from "clsx";
import { FileUp } from "lucide-react";
import { useId, type ReactNode } from "react";
import { FileList } from "./FileList";
import { MOST_MEGABYTES, upload, type Destination } from "./uploads";
import { UploadStatus } from "./UploadStatus";
import { useFileDrop } from "./useFileDrop";

interface FileFieldProps {
  /** Names the file input. */
  label: string;
  hint?: ReactNode;
  accept?: string;
  single?: boolean;
  destination: Destination;
  /** The attachments to list. */
  ids: string[];
  onRemove: (id: string) => void;
}

/** A place to drop or pick files, what became of each, and the list of those that were read. */
export function FileField(props: FileFieldProps) {
  const { label, hint, accept, single, destination, ids, onRemove } = props;
  const hintId = useId();
  const take = (files: File[]) => upload(single ? files.slice(0, 1) : files, destination);
  const { over, handlers } = useFileDrop(take);

  return (
    <div tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none" {...handlers}>
      <label
        className={clsx(
          "relative grid cursor-pointer justify-items-center gap-0.5 rounded-xl border border-dashed p-4 text-center outline-offset-2 hover:bg-wash has-focus-visible:outline-2",
          over ? "border-text bg-wash" : "border-edge bg-canvas",
        )}
      >
        <span className="flex items-center gap-1.5 font-medium">
          <FileUp /> {single ? "Drop a file, or choose one" : "Drop files, or choose them"}
        </span>
        <span id={hintId} className="text-sm text-muted">
          {hint ?? `Text, code, Word, PDF, zip or images, up to ${MOST_MEGABYTES} MB each`}
        </span>
        <input
          type="file"
          aria-label={label}
          aria-describedby={hintId}
          accept={accept}
          multiple={!single}
          className="sr-only"
          onChange={({ target }) => {
            take([...(target.files ?? [])]);
            target.value = ""; // Or choosing the same file again would do nothing.
          }}
        />
      </label>
      <UploadStatus destinationKey={destination.key} />
      <FileList ids={ids} onRemove={onRemove} />
    </div>
  );
}
