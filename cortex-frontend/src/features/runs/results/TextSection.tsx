import { Maximize2 } from "lucide-react";
import { lazy, Suspense, useState, type ReactNode } from "react";
import { FileList } from "@/features/files/FileList";
import type { Setup } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { CopyButton } from "@/shared/ui/CopyButton";

const OutputDialog = lazy(() => import("./OutputDialog"));

/** Copies a text, or opens it in the large view. */
export function TextActions({ title, text }: { title: string; text: string | null }) {
  const [open, setOpen] = useState(false);
  if (!text) return null;
  return (
    <div className="flex">
      <CopyButton text={text} />
      <Button
        variant="quiet"
        aria-label={`Open ${title}`}
        onClick={() => setOpen(true)}
        className="h-7 text-sm"
      >
        <Maximize2 className="size-3.5" /> Open
      </Button>
      {open && (
        <Suspense>
          <OutputDialog title={title} text={text} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </div>
  );
}

interface TextSectionProps {
  title: string;
  text: string | null;
  children: ReactNode;
}

export function TextSection({ title, text, children }: TextSectionProps) {
  return (
    <section aria-label={title} className="rounded-xl border bg-card shadow-card">
      <div className="flex h-10 items-center justify-between pr-1.5 pl-4">
        <h2 className="text-sm font-medium text-muted">{title}</h2>
        <TextActions title={title} text={text} />
      </div>
      <div
        tabIndex={0}
        className="grid max-h-80 grid-cols-1 gap-3 overflow-y-auto rounded-b-xl px-4 pb-4 -outline-offset-2"
      >
        {children}
      </div>
    </section>
  );
}

export function RunInput({ setup: { input, attachments } }: { setup: Setup }) {
  return (
    <TextSection title="Input" text={input}>
      <p className="text-lg whitespace-pre-wrap">
        {input || <span className="text-muted">This run had no input.</span>}
      </p>
      <div className="empty:hidden">
        <FileList ids={attachments.map(({ id }) => id)} />
      </div>
    </TextSection>
  );
}
