import type { ReactNode } from "react";
import type { UsageRow } from "@/shared/api/types";
import { count, formatCompact, formatMoney } from "@/shared/format/format";

interface UsageTableProps {
  /** The first column's title. */
  heading: string;
  rows: UsageRow[];
  name: (row: UsageRow) => ReactNode;
}

export function UsageTable({ heading, rows, name }: UsageTableProps) {
  return (
    <table className="-my-2 w-full table-fixed text-right tabular-nums **:[td,th]:py-2">
      <thead className="text-sm text-muted **:font-medium">
        <tr>
          <th className="text-left">{heading}</th>
          <th className="w-16">Tokens</th>
          <th className="w-21">Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.key} className="border-t align-baseline">
            <th scope="row" className="text-left font-normal">
              {name(row)}
            </th>
            <td title={count(row.tokens, "token")} className="text-muted">
              {formatCompact(row.tokens)}
            </td>
            <td>
              {row.cost_usd === null ? (
                <span className="text-muted">No price</span>
              ) : (
                <>
                  {formatMoney(row.cost_usd)}
                  {row.unpriced_tokens > 0 && <p className="text-xs text-muted">and unpriced</p>}
                </>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
