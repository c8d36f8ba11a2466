import type { ImportReport } from "@/shared/api/types";
import { count, countMemories } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";

export function ImportOutcome({ report, onClose }: { report: ImportReport; onClose: () => void }) {
  const { added, repeated, rejected, rejected_count } = report;
  return (
    <div className="grid grid-cols-1 gap-4">
      <Notice tone={added > 0 ? "success" : "info"}>
        <b className="font-semibold">Added {countMemories(added)}.</b>
        {repeated > 0 && ` ${count(repeated, "row was", "rows were")} already known.`}
        {added > 0 && " Conflicts are checked in the background."}
      </Notice>
      {report.notes?.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {rejected_count > 0 && (
        <div className="grid grid-cols-1 gap-2">
          <h3 className="font-semibold text-error">
            {count(rejected_count, "row was", "rows were")} rejected
            {rejected.length < rejected_count &&
              `; these are the first ${rejected.length.toLocaleString()}`}
          </h3>
          <div tabIndex={0} className="max-h-72 overflow-y-auto rounded-lg border">
            <table aria-label="Rejected rows" className="w-full table-fixed text-left">
              <thead className="sticky top-0 bg-wash text-sm text-muted">
                <tr className="*:px-3 *:py-1.5 *:font-medium">
                  <th className="w-20">Row</th>
                  <th>Reason</th>
                  <th>Text</th>
                </tr>
              </thead>
              <tbody>
                {rejected.map(({ row, reason, excerpt }, index) => (
                  <tr key={index} className="border-t align-top *:px-3 *:py-1.5">
                    <td className="tabular-nums">{row}</td>
                    <td>{reason}</td>
                    <td className="text-muted">
                      <span className="line-clamp-2">{excerpt}</span>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </div>
      )}
      <Button variant="primary" autoFocus className="justify-self-end" onClick={onClose}>
        Done
      </Button>
    </div>
  );
}
