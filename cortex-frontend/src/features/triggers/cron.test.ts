import { expect, test } from "vitest";
import { fromCron, toCron } from "./cron";

test.each([
  ["30 7 * * 1-5", { repeat: "weekday", time: "07:30" }],
  ["0 0 * * *", { repeat: "day", time: "00:00" }],
  ["5 23 * * 0", { repeat: "week", weekday: "0", time: "23:05" }],
  ["0 9 15 * *", { repeat: "month", day: "15" }],
  ["0 * * * *", { repeat: "hour", minute: "0" }],
  ...[
    "*/5 * * * *",
    "0 9 31 * *",
    "0 9 * 6 *",
    "0 9 1 * 1",
    "0 9 * * 7",
    "0 * * * 1-5",
    "@daily",
  ].map((cron) => [cron, { repeat: "cron" }] as [string, object]),
])("%s opens as it was meant, and is saved unchanged", (cron, shown) => {
  expect(fromCron(cron)).toMatchObject(shown);
  expect(toCron(fromCron(cron))).toBe(cron);
});

test("an emptied field is no schedule, rather than midnight", () => {
  expect(toCron({ ...fromCron("0 9 * * *"), time: "" })).toBe("");
  expect(toCron({ ...fromCron("5 * * * *"), minute: "" })).toBe("");
});
