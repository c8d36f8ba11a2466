import { Download } from "lucide-react";
import { useState } from "react";
import { count } from "@/shared/format/format";
import { indentJson } from "@/shared/format/json";
import { Button } from "@/shared/ui/Button";
import { CopyButton } from "@/shared/ui/CopyButton";
import { Dialog } from "@/shared/ui/Dialog";
import { Markdown } from "@/shared/ui/Markdown";
import { saveFile } from "@/shared/ui/saveFile";
import { Segmented } from "@/shared/ui/Segmented";

const VIEWS = ["formatted", "source"] as const;

interface OutputDialogProps {
  /** Also the name of the downloaded file. */
  title: string;
  text: string;
  onClose: () => void;
}

/** A text in a large view, to read, copy or download. */
export default function OutputDialog({ title, text, onClose }: OutputDialogProps) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("formatted");
  const download = () => saveFile(`${title}.${indentJson(text) ? "json" : "md"}`, new Blob([text]));

  return (
    <Dialog wide title={title} description={count([...text].length, "character")} onClose={onClose}>
      <div className="-mt-2 mb-3 flex items-center gap-1">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        <span className="flex-1" />
        <CopyButton text={text} />
        <Button variant="quiet" onClick={download} className="h-7 text-sm">
          <Download className="size-3.5" /> Download
        </Button>
      </div>
      <div
        role="region"
        aria-label="Text"
        tabIndex={0}
        className="-mx-6 -mb-6 max-h-[calc(88vh-9rem)] min-h-48 overflow-y-auto border-t p-6 -outline-offset-2"
      >
        {view === "formatted" ? (
          <Markdown text={text} className="text-lg" />
        ) : (
          <pre className="whitespace-pre-wrap">{text}</pre>
        )}
      </div>
    </Dialog>
  );
}
