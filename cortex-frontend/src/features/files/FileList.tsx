import { useQuery } from "@tanstack/react-query";
import { FileArchive, FileText, FileX, Image, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { providerStatus } from "@/features/provider/status";
import type { Attachment } from "@/shared/api/types";
import { count, formatBytes } from "@/shared/format/format";
import { Button, IconButton } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { Notice } from "@/shared/ui/Notice";
import { useAttachments } from "./attachments";
import { TextPreview } from "./TextPreview";

interface FileListProps {
  ids: string[];
  /** The attachment itself stays, since an undo or an older version may want it back. */
  onRemove?: (id: string) => void;
}

export function FileList({ ids, onRemove }: FileListProps) {
  const { data: files, error, refetch } = useAttachments(ids);
  if (ids.length === 0) return null;
  if (error) {
    return (
      <Notice tone="error" actions={<Button onClick={() => refetch()}>Retry</Button>}>
        The files didn’t load. {error.message}
      </Notice>
    );
  }
  return (
    <>
      <ul
        aria-label="Attached files"
        className="max-h-96 divide-y overflow-y-auto rounded-xl border"
      >
        {ids.map((id) => (
          <Row key={id} file={files?.[id]} onRemove={onRemove && (() => onRemove(id))} />
        ))}
      </ul>
      {onRemove && ids.some((id) => files?.[id]?.kind === "image") && <VisionNotice />}
    </>
  );
}

function iconOf(file: Attachment) {
  if (file.kind === "image") return <Image />;
  return file.files > 1 ? <FileArchive /> : <FileText />;
}

function factsOf({ size, files, kind, left_out }: Attachment): string {
  const facts = [
    formatBytes(size),
    kind === "image" && "image",
    files > 1 && count(files, "file"),
    left_out.length > 0 && `${count(left_out.length, "part")} left out`,
  ];
  return facts.filter(Boolean).join(" · ");
}

function Row({ file, onRemove }: { file?: Attachment | null; onRemove?: () => void }) {
  const [open, setOpen] = useState(false);
  const name = file?.name ?? (file === null ? "A file that is gone" : "Loading…");
  const hasText = file?.kind === "text";

  return (
    <li>
      <div className="flex items-center pr-1">
        <button
          type="button"
          disabled={!hasText}
          aria-expanded={hasText ? open : undefined}
          title={name}
          onClick={() => setOpen(!open)}
          className="flex min-h-12 min-w-0 flex-1 items-center gap-2.5 rounded-xl px-3 text-left -outline-offset-2"
        >
          <span className={file === null ? "text-error" : "text-muted"}>
            {file ? iconOf(file) : file === null ? <FileX /> : <FileText />}
          </span>
          <span className="min-w-0">
            <span className="block truncate font-medium">{name}</span>{" "}
            <span className="block truncate text-sm text-muted">{file && factsOf(file)}</span>
          </span>
        </button>
        {onRemove && (
          <IconButton
            label={`Remove ${name}`}
            onClick={({ currentTarget }) => {
              focusAround(currentTarget);
              onRemove();
            }}
          >
            <X className="size-3.5" />
          </IconButton>
        )}
      </div>
      {open && file && <TextPreview file={file} />}
    </li>
  );
}

function VisionNotice() {
  const { data: provider } = useQuery(providerStatus);
  if (!provider) return null;
  if (provider.vision_model) {
    return (
      <Notice>An image switches the agents to the vision model, {provider.vision_model}.</Notice>
    );
  }
  return (
    <Notice tone="error">
      An image needs a vision model, and none is available. Remove the image, or{" "}
      {provider.can_change ? (
        <Link href="/settings" className="text-link">
          choose one in Settings
        </Link>
      ) : (
        "ask an administrator to choose one"
      )}
      .
    </Notice>
  );
}
