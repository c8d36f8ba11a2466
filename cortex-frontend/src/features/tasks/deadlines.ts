/** A deadline is a day, which is the same everywhere, or a moment, shown in the browser's zone. */
import type { Task } from "@/shared/api/types";
import { formatDate, formatMoment } from "@/shared/format/format";

const isDay = (deadline: string) => !deadline.includes("T");
const padded = (number: number, digits = 2) => String(number).padStart(digits, "0");
const dayOf = (date: Date) =>
  `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;

/** The instant at which it has passed. */
const endOf = (deadline: string) => Date.parse(isDay(deadline) ? `${deadline}T23:59:59` : deadline);

export const isOverdue = ({ deadline, status }: Task, now: number) =>
  deadline !== null && status !== "done" && endOf(deadline) < now;

/** As a date field and a time field hold it. */
export function partsOf(deadline: string | null) {
  if (!deadline || isDay(deadline)) return { day: deadline ?? "", time: "" };
  const date = new Date(deadline);
  return { day: dayOf(date), time: `${padded(date.getHours())}:${padded(date.getMinutes())}` };
}

export function deadlineOf({ day, time }: ReturnType<typeof partsOf>): string | null {
  return day && time ? new Date(`${day}T${time}`).toISOString() : day || null;
}

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const NEAR_DAYS = { Yesterday: -1, Today: 0, Tomorrow: 1 };

export function describeDeadline(deadline: string, now: number): string {
  const near = Object.entries(NEAR_DAYS).find(([, days]) => {
    const date = new Date(now);
    date.setDate(date.getDate() + days);
    return dayOf(date) === partsOf(deadline).day;
  })?.[0];
  if (isDay(deadline)) return near ?? formatDate(`${deadline}T12:00`);
  return near ? `${near}, ${timeFormat.format(new Date(deadline))}` : formatMoment(deadline);
}

export const PRIORITIES: Record<Task["priority"], string> = {
  urgent: "Urgent",
  high: "High",
  medium: "Medium",
  low: "Low",
};

const dueAt = ({ deadline }: Task) => (deadline ? endOf(deadline) : Number.MAX_SAFE_INTEGER);
const rankOf = ({ priority }: Task) => Object.keys(PRIORITIES).indexOf(priority);

export const byUrgency = (a: Task, b: Task) =>
  dueAt(a) - dueAt(b) || rankOf(a) - rankOf(b) || b.created_at.localeCompare(a.created_at);
