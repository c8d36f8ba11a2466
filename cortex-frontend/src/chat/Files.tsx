import { FileText, Paperclip, X } from "lucide-react";
import { useRef, type ReactNode } from "react";
import type { ChatInfo } from "@/shared/api/types";
import { formatBytes } from "@/shared/format/format";
import { IconButton } from "@/shared/ui/Button";
import { useVisit } from "./visit";

function choose(more: File[], { most_files, max_file_bytes }: ChatInfo) {
  const large = more.find(({ size }) => size > max_file_bytes);
  const files = [
    ...useVisit.getState().files,
    ...more.filter(({ size }) => size <= max_file_bytes),
  ];
  let error;
  if (large) error = `“${large.name}” is too large. The limit is ${formatBytes(max_file_bytes)}.`;
  else if (files.length > most_files) error = `A message can have ${most_files} files.`;
  useVisit.setState({ files: files.slice(0, most_files), error });
}

export function AttachButton({ limits }: { limits: ChatInfo }) {
  const input = useRef<HTMLInputElement>(null);
  const sending = useVisit(({ outgoing }) => outgoing !== undefined);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          choose([...(target.files ?? [])], limits);
          target.value = ""; // Or choosing the same file again would go unnoticed.
        }}
      />
      <IconButton label="Attach files" disabled={sending} onClick={() => input.current?.click()}>
        <Paperclip />
      </IconButton>
    </>
  );
}

export function ChosenFiles() {
  const files = useVisit((visit) => visit.files);
  const sending = useVisit(({ outgoing }) => outgoing !== undefined);
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files to send" className="flex flex-wrap gap-1.5">
      {files.map((file, index) => (
        <Chip key={index} name={file.name}>
          <IconButton
            label={`Remove ${file.name}`}
            disabled={sending}
            onClick={() =>
              useVisit.setState({ files: files.toSpliced(index, 1), error: undefined })
            }
            className="-mr-2.5"
          >
            <X className="size-3.5" />
          </IconButton>
        </Chip>
      ))}
    </ul>
  );
}

export function SentFiles({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul aria-label="Files sent" className="-mt-2.5 flex flex-wrap justify-end gap-1.5">
      {names.map((name, index) => (
        <Chip key={index} name={name} />
      ))}
    </ul>
  );
}

function Chip({ name, children }: { name: string; children?: ReactNode }) {
  return (
    <li className="flex min-h-8 max-w-64 items-center gap-1.5 rounded-lg border px-2.5 text-sm">
      <FileText className="size-3.5 text-muted" />
      <span className="truncate">{name}</span>
      {children}
    </li>
  );
}
