import { useVirtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useRef } from "react";
import type { BatchRow } from "@/shared/api/types";
import { Checkbox } from "@/shared/ui/Checkbox";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { cellText, pendingApproval, ROW_STATES, rowState, type BatchColumn } from "./rows";

const ROW_HEIGHT = 40;
const TICK_WIDTH = 48;
/** Columns that need more width than this share the space that the others leave. */
const WIDEST_FIXED = 240;
const NARROWEST_SHARED = 160;
const CELL_CHARS = 400;

interface Sorting {
  key: string;
  descending: boolean;
}

interface BatchTableProps {
  rows: BatchRow[];
  columns: BatchColumn[];
  sorting: Sorting;
  onSort: (sorting: Sorting) => void;
  isTicked: (row: BatchRow) => boolean;
  onTick: (rows: BatchRow[], on: boolean) => void;
  openRow?: number;
  onOpen: (row: BatchRow) => void;
}

/** Only the rows in view are drawn. */
export function BatchTable(props: BatchTableProps) {
  const { rows, columns, sorting, onSort, isTicked, onTick, openRow, onOpen } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const lastTicked = useRef<number>(undefined);
  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler is not in use
  const view = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const drawn = view.getVirtualItems();
  const [first, last] = [drawn[0]?.index ?? 0, drawn.at(-1)?.index ?? -1];
  const asking = rows.filter(pendingApproval);
  const filler = columns.every(({ width }) => width <= WIDEST_FIXED) && <td />;
  const all = asking.length > 0 && asking.every(isTicked);

  function tick(index: number, on: boolean, range: boolean) {
    const anchor = range ? rows.findIndex(({ row }) => row === lastTicked.current) : -1;
    const from = anchor < 0 ? index : anchor;
    onTick(rows.slice(Math.min(from, index), Math.max(from, index) + 1), on);
    lastTicked.current = rows[index]?.row;
  }

  return (
    <div
      ref={scroller}
      className="relative min-h-0 flex-1 scroll-pt-10 overflow-auto [overflow-anchor:none]"
    >
      <table
        aria-label="Rows"
        aria-rowcount={rows.length + 1}
        style={{
          minWidth: columns.reduce(
            (sum, { width }) => sum + (width > WIDEST_FIXED ? NARROWEST_SHARED : width),
            TICK_WIDTH,
          ),
        }}
        className="mb-20 w-full table-fixed"
      >
        <thead className="sticky top-0 z-10 bg-card text-sm text-muted shadow-[0_1px_var(--color-line)]">
          <tr aria-rowindex={1}>
            <th style={{ width: TICK_WIDTH }} className="pl-5">
              <Checkbox
                label="Select all that need you"
                disabled={asking.length === 0}
                checked={all}
                partly={!all && asking.some(isTicked)}
                onChange={() => onTick(asking, !all)}
              />
            </th>
            {columns.map(({ key, title, width, numeric }) => {
              const sorted = key === sorting.key;
              const Arrow = sorting.descending ? ArrowDown : ArrowUp;
              return (
                <th
                  key={key}
                  style={{ width: width > WIDEST_FIXED ? undefined : width }}
                  aria-sort={sorted ? (sorting.descending ? "descending" : "ascending") : undefined}
                >
                  <button
                    onClick={() => {
                      onSort({ key, descending: sorted && !sorting.descending });
                      scroller.current?.scrollTo({ top: 0 });
                    }}
                    className={clsx(
                      "flex h-9 w-full items-center gap-1 px-3 font-medium -outline-offset-2 hover:text-text",
                      numeric && "flex-row-reverse",
                      sorted && "text-text",
                    )}
                  >
                    <span className="truncate">{title}</span>
                    {sorted && <Arrow className="size-3" />}
                  </button>
                </th>
              );
            })}
            {filler}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: first * ROW_HEIGHT }} />
          {rows.slice(first, last + 1).map((row, offset) => (
            <tr
              key={row.row}
              aria-rowindex={first + offset + 2}
              aria-current={row.row === openRow}
              style={{ height: ROW_HEIGHT }}
              className={clsx(
                "relative border-b",
                row.row === openRow || isTicked(row) ? "bg-wash" : "hover:bg-canvas",
              )}
            >
              <td className="pl-5">
                {pendingApproval(row) && (
                  <Checkbox
                    label={`Select ${row.label}`}
                    checked={isTicked(row)}
                    onChange={({ target, nativeEvent }) =>
                      tick(first + offset, target.checked, (nativeEvent as MouseEvent).shiftKey)
                    }
                  />
                )}
              </td>
              {columns.map((column) => (
                <td
                  key={column.key}
                  className={clsx("truncate px-3", column.numeric && "text-right tabular-nums")}
                >
                  <Cell row={row} column={column} onOpen={onOpen} />
                </td>
              ))}
              {filler}
            </tr>
          ))}
          <tr aria-hidden style={{ height: (rows.length - 1 - last) * ROW_HEIGHT }} />
        </tbody>
      </table>
    </div>
  );
}

function Cell({
  row,
  column,
  onOpen,
}: { row: BatchRow; column: BatchColumn } & Pick<BatchTableProps, "onOpen">) {
  const text = cellText(column.value(row)).slice(0, CELL_CHARS);
  switch (column.key) {
    case "status":
      return <StatusLabel status={ROW_STATES[rowState(row)]} />;
    case "item":
      return (
        <button
          onClick={() => onOpen(row)}
          className="block max-w-full truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 focus-visible:after:outline-2"
        >
          {text}
        </button>
      );
    case "row":
    case "error":
      return <span className="text-muted">{text}</span>;
    default:
      return text;
  }
}
