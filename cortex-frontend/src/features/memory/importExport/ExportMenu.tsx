import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { api, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { saveFile } from "@/shared/ui/saveFile";
import { toastFailure } from "@/shared/ui/toasts";

const FORMATS = [
  { format: "jsonl", label: "JSON Lines", note: "Lossless, with sources, history and conflicts" },
  { format: "csv", label: "CSV", note: "A row for each memory, for spreadsheets" },
] as const;

/** A plain link can't carry the session's token, so the file is fetched and then saved. */
async function download(pool: Pool, format: (typeof FORMATS)[number]["format"]) {
  const params = { query: { pool_id: pool.id, format } };
  const file = await unwrap(api.GET("/api/memory/export", { params, parseAs: "blob" }));
  saveFile(`${pool.name}.${format}`, file ?? new Blob());
}

export function ExportMenu({ pool }: { pool: Pool }) {
  const save = useMutation({
    mutationFn: (format: Parameters<typeof download>[1]) => download(pool, format),
    onError: toastFailure("The export failed"),
  });
  return (
    <Menu
      worded
      label="Export"
      align="end"
      width={288}
      trigger={
        <>
          {save.isPending ? (
            <LoaderCircle className="size-3.5 animate-spin" />
          ) : (
            <Download className="size-3.5" />
          )}
          <span className="@max-3xl:sr-only">Export</span>
        </>
      }
    >
      {FORMATS.map(({ format, label, note }) => (
        <MenuItem key={format} className="py-1.5" onClick={() => save.mutate(format)}>
          <span>
            <span className="block font-medium">{label}</span>{" "}
            <span className="block text-sm text-muted">{note}</span>
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}
