import { expect, test } from "vitest";
import type { Task } from "@/shared/api/types";
import { byUrgency, deadlineOf, describeDeadline, isOverdue, partsOf } from "./deadlines";

const due = (deadline: string | null) => ({ deadline, status: "todo", created_at: "" }) as Task;

test.each([
  ["Pacific/Honolulu", "-10:00"],
  ["Pacific/Kiritimati", "+14:00"],
])("a day stays that day in %s", (zone, offset) => {
  const task = due("2027-03-12");
  const evening = Date.parse(`2027-03-12T23:00${offset}`);
  const nextMorning = Date.parse(`2027-03-13T00:30${offset}`);

  expect(describeDeadline("2027-03-12", evening, zone)).toBe("Today");
  expect(isOverdue(task, evening, zone)).toBe(false);
  expect(isOverdue(task, nextMorning, zone)).toBe(true);
  expect(deadlineOf(partsOf("2027-03-12", zone))).toBe("2027-03-12");
});

test("a moment is shown and edited in the person's zone", () => {
  const [moment, zone] = ["2027-03-12T18:45:00Z", "Asia/Kolkata"];
  expect(deadlineOf(partsOf(moment, zone))).toBe("2027-03-13T00:15");
  expect(describeDeadline(moment, Date.parse("2027-03-12T12:00Z"), zone)).toMatch(/^Tomorrow, /);
});

test("today's tasks come before overdue ones", () => {
  const tasks = [null, "2027-03-13", "2027-01-05", "2027-03-12"].map(due);
  const sorted = byUrgency(tasks, "UTC", Date.parse("2027-03-12T12:00Z"));
  expect(sorted.map(({ deadline }) => deadline)).toEqual([
    "2027-03-12",
    "2027-01-05",
    "2027-03-13",
    null,
  ]);
});
