import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, unwrap } from "@/shared/api/client";
import type { Attachment } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { saveFile } from "@/shared/ui/saveFile";
import { toastFailure } from "@/shared/ui/toasts";

/** The start of what Cortex read in a file, and what it left out. */
export function TextPreview({ file }: { file: Attachment }) {
  const isCut = file.characters > file.preview.length;
  const save = useMutation({
    async mutationFn() {
      const params = { path: { attachment_id: file.id } };
      const text = await unwrap(
        api.GET("/api/attachments/{attachment_id}/text", { params, parseAs: "blob" }),
      );
      saveFile(`${file.name}.txt`, text ?? new Blob());
    },
    onError: toastFailure("The download failed"),
  });

  return (
    <div className="grid grid-cols-1 gap-2 px-3 pb-3 text-sm">
      <p className="text-muted">
        {isCut
          ? `The start of what Cortex read, which is ${count(file.characters, "character")}:`
          : "What Cortex read:"}
      </p>
      {isCut && (
        <Button className="justify-self-start" busy={save.isPending} onClick={() => save.mutate()}>
          <Download /> Download all of the text
        </Button>
      )}
      <pre className="rounded-lg bg-canvas p-2 text-xs whitespace-pre-wrap">
        {file.preview}
        {isCut && "…"}
      </pre>
      {file.left_out.map((reason) => (
        <p key={reason} className="text-muted">
          {reason}
        </p>
      ))}
    </div>
  );
}
