import { ArrowRight } from "lucide-react";
import type { ImportPreview } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import type { Params } from "@/shared/navigation/address";
import { Options, Select } from "@/shared/ui/Fields";
import { Notice } from "@/shared/ui/Notice";
import { FIELD_LABELS } from "../facts/MemoryFields";

const FIELDS: Record<string, string> = { ...FIELD_LABELS, agent_id: "Private to" };

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  cp1252: "Western European",
  mac_roman: "Western European (Mac)",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp874: "Thai",
  cp932: "Japanese",
  gb18030: "Chinese, simplified",
  cp950: "Chinese, traditional",
  cp949: "Korean",
};

interface PreviewProps {
  /** Absent while the chosen encoding doesn't fit the file. */
  preview?: ImportPreview;
  /** For rows that name none. */
  subject: string;
  answers: Params;
  onAnswer: (answers: Params) => void;
}

/** What an import would store, and the two choices that can put it right. */
export function FilePreview({ preview, subject, answers, onAnswer }: PreviewProps) {
  const others = preview?.columns.filter(({ becomes }) => becomes !== "text") ?? [];
  return (
    <>
      {preview?.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {preview && <Columns columns={preview.columns} />}
      {preview && <Sample preview={preview} subject={subject} />}
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {others.length > 0 && (
          <Select
            label="Column that names whom it is about"
            value={others.find(({ becomes }) => becomes === "subject")?.name ?? "none"}
            onChange={({ target }) => onAnswer({ subject_column: target.value })}
          >
            <option value="none">None</option>
            {others.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )}
        <Select
          label="Encoding"
          hint="Change it if letters look wrong above."
          value={answers.encoding ?? ""}
          onChange={({ target }) => onAnswer({ encoding: target.value })}
        >
          <option value="">Automatic</option>
          <Options labels={ENCODINGS} />
        </Select>
      </div>
    </>
  );
}

function Columns({ columns }: Pick<ImportPreview, "columns">) {
  if (columns.length === 0) return null;
  return (
    <ul aria-label="What each column becomes" className="flex flex-wrap gap-1.5 text-sm">
      {columns.map(({ name, becomes }) => (
        <li key={name} className="flex max-w-full items-center gap-1.5 rounded-lg border px-2 py-1">
          <span className="truncate">{name}</span>
          <ArrowRight aria-label="becomes" className="size-3 text-muted" />
          <span className={becomes ? "font-medium" : "shrink-0 text-muted"}>
            {becomes ? FIELDS[becomes] : "Left out"}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Sample({ preview, subject }: { preview: ImportPreview; subject: string }) {
  const { sample, total, rejected_count } = preview;
  return (
    <div className="grid grid-cols-1 gap-1">
      <div className="overflow-hidden rounded-lg border">
        <table aria-label="The first rows" className="w-full table-fixed text-left">
          <thead className="bg-wash text-sm text-muted">
            <tr className="*:px-3 *:py-1.5 *:font-medium">
              <th>Fact</th>
              <th className="w-1/3">Subject</th>
            </tr>
          </thead>
          <tbody>
            {sample.map((row, index) => (
              <tr key={index} className="border-t *:truncate *:px-3 *:py-1.5">
                <td title={row.text}>{row.text}</td>
                <td>{row.subject || subject || <span className="text-muted">Everyone</span>}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="text-sm text-muted">
        {count(total, "row")} in all
        {rejected_count > 0 && `, of which ${rejected_count.toLocaleString()} can’t be read`}.
      </p>
    </div>
  );
}
