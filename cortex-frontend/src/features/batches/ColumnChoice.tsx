import type { TableChoice, TablePreview } from "@/shared/api/types";
import { Select } from "@/shared/ui/Fields";

interface ColumnChoiceProps {
  preview: TablePreview;
  choice: TableChoice;
  onChange: (choice: TableChoice) => void;
}

/** A table's first rows, and which of its columns are a run's input and subject. */
export function ColumnChoice({
  preview: { columns, sample, rows },
  choice,
  onChange,
}: ColumnChoiceProps) {
  const select = (field: "input_column" | "subject_column", unset: string) => ({
    value: choice[field] ?? "",
    onChange: ({ target }: { target: HTMLSelectElement }) =>
      onChange({ ...choice, [field]: target.value || null }),
    children: ["", ...columns].map((name, index) => (
      <option key={index} value={name}>
        {name || unset}
      </option>
    )),
  });

  return (
    <>
      <div tabIndex={0} className="overflow-x-auto rounded-xl border">
        <table aria-label="Preview" className="w-full text-left text-sm">
          <thead className="bg-canvas">
            <tr>
              {columns.map((name, index) => (
                <th key={index} className="max-w-64 truncate px-3 py-1.5 font-medium">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="text-muted">
            {sample.map((cells, row) => (
              <tr key={row} className="border-t">
                {cells.map((cell, index) => (
                  <td key={index} className="max-w-64 truncate px-3 py-1.5">
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows > sample.length && (
        <p className="-mt-2 text-sm text-muted">
          The first {sample.length} of {rows.toLocaleString()} rows
        </p>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Select
          label="Input"
          hint="What each run is given."
          {...select("input_column", "The whole row")}
        />
        <Select
          label="Subject"
          hint="Rows with the same subject share its memories."
          {...select("subject_column", "Each row is its own")}
        />
      </div>
    </>
  );
}
