/** A deadline is a day, which is the same everywhere, or a moment, shown in the person's zone. */
import type { Task } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";

const DAY_MS = 86_400_000;

const isDay = (deadline: string) => !deadline.includes("T");

const clocks = new Map<string, Intl.DateTimeFormat>();

/** The day and time on a zone's wall clock. Sweden writes them as ISO 8601 does. */
function onTheWall(moment: number, timeZone: string) {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "short", timeZone });
  clocks.set(timeZone, clock);
  const [day = "", time = ""] = clock.format(moment).split(" ");
  return { day, time };
}

export const todayIn = (zone: string, now = Date.now()) => onTheWall(now, zone).day;

export function isOverdue({ deadline, status }: Task, now: number, zone: string): boolean {
  if (deadline === null || status === "done") return false;
  return isDay(deadline) ? deadline < todayIn(zone, now) : Date.parse(deadline) < now;
}

/** As a date field and a time field hold it. */
export function partsOf(deadline: string | null, zone: string) {
  if (!deadline || isDay(deadline)) return { day: deadline ?? "", time: "" };
  return onTheWall(Date.parse(deadline), zone);
}

/** With no offset, so the server reads it in the person's zone. */
export function deadlineOf({ day, time }: ReturnType<typeof partsOf>): string | null {
  return day && time ? `${day}T${time}` : day || null;
}

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short", timeZone: "UTC" });
const NEAR_DAYS = ["Yesterday", "Today", "Tomorrow"];

export function describeDeadline(deadline: string, now: number, zone: string): string {
  const { day, time } = partsOf(deadline, zone);
  const daysAhead = (Date.parse(day) - Date.parse(todayIn(zone, now))) / DAY_MS;
  const named = NEAR_DAYS[daysAhead + 1] ?? formatDate(day);
  return time ? `${named}, ${timeFormat.format(Date.parse(`${day}T${time}Z`))}` : named;
}

export const PRIORITIES: Record<Task["priority"], string> = {
  urgent: "Urgent",
  high: "High",
  medium: "Medium",
  low: "Low",
};

const rankOf = ({ priority }: Task) => Object.keys(PRIORITIES).indexOf(priority);

/** Today's come first, as in the assistant's lists. */
export function byUrgency(tasks: Task[], zone: string, now: number): Task[] {
  const today = todayIn(zone, now);
  return tasks
    .map((task) => {
      const { day, time } = partsOf(task.deadline, zone);
      const due = day ? Date.parse(`${day}T${time || "23:59:59"}Z`) : Number.MAX_SAFE_INTEGER;
      return { task, due, later: Number(day !== today) };
    })
    .sort(
      (a, b) =>
        a.later - b.later ||
        a.due - b.due ||
        rankOf(a.task) - rankOf(b.task) ||
        b.task.created_at.localeCompare(a.task.created_at),
    )
    .map(({ task }) => task);
}
