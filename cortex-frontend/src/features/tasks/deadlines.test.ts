import { afterEach, expect, test, vi } from "vitest";
import type { Task } from "@/shared/api/types";
import { deadlineOf, describeDeadline, isOverdue, partsOf } from "./deadlines";

afterEach(() => void vi.unstubAllEnvs());

test.each(["Pacific/Honolulu", "Pacific/Kiritimati"])("a day stays that day in %s", (zone) => {
  vi.stubEnv("TZ", zone);
  const task = { deadline: "2027-03-12", status: "todo" } as Task;
  const [evening, nextMorning] = [Date.parse("2027-03-12T23:00"), Date.parse("2027-03-13T00:30")];

  expect(describeDeadline("2027-03-12", evening)).toBe("Today");
  expect([isOverdue(task, evening), isOverdue(task, nextMorning)]).toEqual([false, true]);
  expect(deadlineOf(partsOf("2027-03-12"))).toBe("2027-03-12");
});

test("a moment is edited in the browser's zone", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  expect(partsOf("2027-03-12T20:00:00Z")).toEqual({ day: "2027-03-13", time: "01:30" });
  expect(deadlineOf({ day: "2027-03-13", time: "01:30" })).toBe("2027-03-12T20:00:00.000Z");
});
