import { expect, test } from "vitest";
import type { BatchRow } from "@/shared/api/types";
import { cellText, columnsOf, rowState, sortRows, type BatchColumn } from "./rows";

const rowsOf = (...all: BatchRow["fields"][]) =>
  all.map(
    (fields, index) =>
      ({
        row: index + 1,
        label: "cv",
        status: "completed",
        result: "completed",
        text: "words",
        fields,
      }) as BatchRow,
  );

test("every field gets a column, and plain answers one more", () => {
  const rows = rowsOf({ status: "x" }, { constructor: "y" }, null);
  const columns = columnsOf(rows).slice(3);

  expect(columns.map(({ key }) => key)).toEqual(["field:status", "field:constructor", "answer"]);
  expect(rows.map((row) => columns.map(({ value }) => cellText(value(row))))).toEqual([
    ["x", "", ""],
    ["", "y", ""],
    ["", "", "words"],
  ]);
});

test("numbers sort by size, and rows without one stay last", () => {
  const rows = rowsOf({ score: 9.5 }, null, { score: 10 }, { score: -2 }, { score: 0 });
  const score = columnsOf(rows)[3] as BatchColumn;
  const order = (descending: boolean) => sortRows(rows, score, descending).map(({ row }) => row);

  expect(order(false)).toEqual([4, 5, 1, 3, 2]);
  expect(order(true)).toEqual([3, 1, 5, 4, 2]);
});

test.each([
  ["waiting", "pending", "asking"],
  ["running", "pending", "asking"],
  ["waiting", "approved", "running"],
  ["completed", "rejected", "rejected"],
  ["failed", "approved", "failed"],
])("a %s run whose approval is %s shows as %s", (status, verdict, state) => {
  expect(rowState({ status, result: status, approval: { status: verdict } } as BatchRow)).toBe(
    state,
  );
});

test("a row that waits to call a tool shows what it would do", () => {
  const fields = [
    { label: "To", value: "dana@example.com" },
    { label: "Subject", value: "Kiln" },
  ];
  const approval = { kind: "tool", status: "pending", message: "Send this email?", fields };
  const row = { status: "waiting", result: "waiting", approval } as BatchRow;

  const cells = columnsOf([row]).map(({ value }) => value(row));

  expect(cells.slice(3)).toEqual(["Send this email? To: dana@example.com · Subject: Kiln"]);
});
