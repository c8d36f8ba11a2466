/** A batch's rows as a table: their states, columns and order. */
import { isTextApproval } from "@/features/approvals/approvalText";
import { NODE_STATUSES, PARTLY_FAILED, STORED_STATUSES } from "@/features/runs/state/statuses";
import type { BatchRow } from "@/shared/api/types";
import { describeFailure } from "@/shared/ui/FailedSteps";

const MOST_FIELDS = 100;
const WIDTH = { least: 96, ofCharacter: 7, ofPadding: 44 };

export const ROW_STATES = {
  completed: STORED_STATUSES.completed,
  approved: { ...STORED_STATUSES.completed, word: "Approved" },
  rejected: NODE_STATUSES.rejected,
  asking: NODE_STATUSES.asking,
  partly_failed: PARTLY_FAILED,
  failed: STORED_STATUSES.failed,
  cancelled: STORED_STATUSES.cancelled,
  running: STORED_STATUSES.running,
  queued: STORED_STATUSES.queued,
};

export type RowState = keyof typeof ROW_STATES;

export function rowState({ status, result, approval }: BatchRow): RowState {
  if (status === "failed" || status === "cancelled") return status;
  if (approval?.status === "pending") return "asking";
  if (result === "waiting") return "running"; // It has been decided, and is about to go on.
  const verdict = result === "completed" && approval?.status;
  return verdict === "approved" || verdict === "rejected" ? verdict : result;
}

export const isBusy = (row: BatchRow) => ["queued", "running"].includes(rowState(row));

export const pendingApproval = (row: BatchRow) =>
  rowState(row) === "asking" ? row.approval : null;

/** What a row would send or book. Rows are approved several at once, so the table has to say. */
function proposalIn(row: BatchRow): string {
  const approval = pendingApproval(row);
  if (!approval || isTextApproval(approval)) return "";
  const particulars = approval.fields?.map(({ label, value }) => `${label}: ${value}`) ?? [];
  return `${approval.message} ${particulars.join(" · ")}`.trim();
}

const errorOf = (row: BatchRow) =>
  row.error ??
  [
    ...(row.failures?.map(describeFailure) ?? []),
    ...(row.cut_off?.map((name) => `${name}’s answer was cut off.`) ?? []),
  ].join(" ");

export interface BatchColumn {
  key: string;
  title: string;
  width: number;
  numeric: boolean;
  value: (row: BatchRow) => unknown;
}

export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(cellText).join("; ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function columnsOf(rows: BatchRow[]): BatchColumn[] {
  function column(key: string, title: string, value: BatchColumn["value"]): BatchColumn {
    const values = rows.map(value).filter((one) => cellText(one));
    const longest = Math.max(title.length, ...values.map((one) => cellText(one).length));
    const width = Math.max(WIDTH.least, longest * WIDTH.ofCharacter + WIDTH.ofPadding);
    return {
      key,
      title,
      value,
      width,
      numeric: values.length > 0 && values.every((one) => typeof one === "number"),
    };
  }

  const fields = [...new Set(rows.flatMap((row) => Object.keys(row.fields ?? {})))].slice(
    0,
    MOST_FIELDS,
  );
  const answer = (row: BatchRow) => (row.fields ? "" : row.text);
  const asksToAct = rows.some(proposalIn);
  return [
    { ...column("row", "#", (row) => row.row), width: 64 },
    column("item", "Item", (row) => row.label),
    { ...column("status", "Status", (row) => ROW_STATES[rowState(row)].word), width: 132 },
    ...fields.map((name) =>
      column(`field:${name}`, name, ({ fields }) =>
        fields && Object.hasOwn(fields, name) ? fields[name] : null,
      ),
    ),
    ...(asksToAct ? [column("proposal", "Asks", proposalIn)] : []),
    ...((fields.length === 0 && !asksToAct) || rows.some(answer)
      ? [column("answer", "Answer", answer)]
      : []),
    ...(rows.some(errorOf) ? [column("error", "Error", errorOf)] : []),
  ];
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Empty cells come last, whichever way it is sorted. */
export function sortRows(
  rows: BatchRow[],
  { value }: BatchColumn,
  descending: boolean,
): BatchRow[] {
  return rows
    .map((row) => ({ row, value: value(row), text: cellText(value(row)) }))
    .sort((a, b) => {
      if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
      const order =
        typeof a.value === "number" && typeof b.value === "number"
          ? a.value - b.value
          : collator.compare(a.text, b.text);
      return descending ? -order : order;
    })
    .map(({ row }) => row);
}
