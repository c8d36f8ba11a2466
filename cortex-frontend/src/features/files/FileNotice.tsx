import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { Notice } from "@/shared/ui/Notice";

interface FileNoticeProps {
  tone: "info" | "error";
  file: File;
  onDismiss: () => void;
  children: ReactNode;
}

/** What became of a file. It stays until it is dismissed. */
export function FileNotice({ tone, file, onDismiss, children }: FileNoticeProps) {
  return (
    <Notice
      tone={tone}
      className="items-start! pr-1"
      actions={
        <IconButton
          label={`Dismiss ${file.name}`}
          onClick={({ currentTarget }) => {
            focusAround(currentTarget);
            onDismiss();
          }}
          className="size-6!"
        >
          <X className="size-3.5" />
        </IconButton>
      }
    >
      {children}
    </Notice>
  );
}
