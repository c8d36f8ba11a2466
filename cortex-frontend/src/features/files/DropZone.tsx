import { clsx } from "clsx";
import { FileUp } from "lucide-react";
import { useId, type ReactNode } from "react";

interface DropZoneProps {
  /** Names the file input. */
  label: string;
  hint: ReactNode;
  accept?: string;
  single?: boolean;
  /** Files are held over whatever takes the drop. */
  over: boolean;
  onFiles: (files: File[]) => void;
}

/** The box that invites a drop, and opens the file chooser. */
export function DropZone({ label, hint, accept, single, over, onFiles }: DropZoneProps) {
  const hintId = useId();
  return (
    <label
      className={clsx(
        "relative grid cursor-pointer justify-items-center gap-0.5 rounded-xl border border-dashed p-4 text-center outline-offset-2 hover:bg-wash has-focus-visible:outline-2",
        over ? "border-text bg-wash" : "border-edge bg-canvas",
      )}
    >
      <span className="flex items-center gap-1.5 font-medium">
        <FileUp /> {single ? "Drop a file, or choose one" : "Drop files, or choose them"}
      </span>
      <span id={hintId} className="text-sm text-balance text-muted">
        {hint}
      </span>
      <input
        type="file"
        aria-label={label}
        aria-describedby={hintId}
        accept={accept}
        multiple={!single}
        className="sr-only"
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = ""; // Or choosing the same file again would do nothing.
        }}
      />
    </label>
  );
}
