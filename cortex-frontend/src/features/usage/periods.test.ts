import { expect, test } from "vitest";
import { daysOf, periodNamed } from "./periods";

test.each([
  ["week", "2028-02-25", "2028-03-02", 7],
  ["quarter", "2027-12-04", "2028-03-02", 90],
  ["this-month", "2028-03-01", "2028-03-02", 2],
  ["last-month", "2028-02-01", "2028-02-29", 29],
  ["constructor", "2028-02-02", "2028-03-02", 30],
])("the period “%s” runs from %s to %s", (name, first, last, length) => {
  const days = daysOf(periodNamed(name), new Date(2028, 2, 2, 23, 30));

  expect([days[0], days.at(-1), days.length]).toEqual([first, last, length]);
});
