/** A schedule as people say it, to and from cron. */

export const REPEATS = {
  weekday: "Every weekday",
  day: "Every day",
  week: "Every week",
  month: "Every month",
  hour: "Every hour",
  cron: "Custom (cron)",
};

export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** Every month has this day. */
export const LAST_DAY_OF_EVERY_MONTH = 28;

/** Each value is as its field holds it, and is kept while another kind of repeat is chosen. */
export interface Recurrence {
  repeat: keyof typeof REPEATS;
  time: string;
  minute: string;
  weekday: string;
  day: string;
  cron: string;
}

export const USUAL_CRON = "0 9 * * 1-5";

/** Empty while a field that it needs is. */
export function toCron({ repeat, time, minute, weekday, day, cron }: Recurrence): string {
  if (repeat === "cron") return cron.trim();
  if (repeat === "hour") return minute && `${Number(minute)} * * * *`;
  const days = { day: "* * *", weekday: "* * 1-5", week: `* * ${weekday}`, month: `${day} * *` };
  const [hours, minutes] = time.split(":").map(Number);
  return time && `${minutes} ${hours} ${days[repeat]}`;
}

/** A cron expression that no preset matches exactly is kept as Custom. */
export function fromCron(cron: string): Recurrence {
  const [minute = "", hour = "", day = "", , weekday = ""] = cron.split(" ");
  const within = (text: string, least: number, most: number, usual: string) =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? text : usual;
  const clock = [within(hour, 0, 23, "9"), within(minute, 0, 59, "0")];
  const fields = {
    time: clock.map((part) => part.padStart(2, "0")).join(":"),
    minute: within(minute, 0, 59, "0"),
    weekday: String(Number(within(weekday, 0, 6, "1"))),
    day: String(Number(within(day, 1, LAST_DAY_OF_EVERY_MONTH, "1"))),
    cron,
  };
  const repeats = Object.keys(REPEATS) as Recurrence["repeat"][];
  return {
    ...fields,
    repeat: repeats.find((repeat) => toCron({ ...fields, repeat }) === cron) ?? "cron",
  };
}
