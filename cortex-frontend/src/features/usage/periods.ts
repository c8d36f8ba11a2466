/** Stretches of whole days, on the reader's clock. */

export const PERIODS = {
  week: "Last 7 days",
  month: "Last 30 days",
  quarter: "Last 90 days",
  "this-month": "This month",
  "last-month": "Last month",
};

export type Period = keyof typeof PERIODS;

export const periodNamed = (name = "") => (Object.hasOwn(PERIODS, name) ? name : "month") as Period;

/** Every day of a period in order, written like "2026-03-31". */
export function daysOf(period: Period, now = new Date()): string[] {
  const today = now.getDate();
  // Days are counted from the start of this month, so 0 is the last of the month before.
  const day = (number: number) => new Date(Date.UTC(now.getFullYear(), now.getMonth(), number));
  const last = period === "last-month" ? 0 : today;
  const length = {
    week: 7,
    month: 30,
    quarter: 90,
    "this-month": today,
    "last-month": day(0).getUTCDate(),
  }[period];
  return Array.from({ length }, (_, index) =>
    day(last - length + 1 + index)
      .toISOString()
      .slice(0, 10),
  );
}
