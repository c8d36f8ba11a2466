/** In a tool call that has a time zone, dates and times are edited on that zone's clock. */
import type { Arguments, Parameter } from "@/features/tools/parameters";

const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** Reads a local time as UTC, which is enough for subtracting. NaN if it is not a time. */
const clockOf = (value: unknown) => Date.parse(`${MOMENT.exec(String(value))?.[0]}Z`);

export const withMoments = (parameters: Parameter[], given: Arguments): Parameter[] =>
  parameters.map((parameter) =>
    given.time_zone && MOMENT.test(String(given[parameter.name]))
      ? { ...parameter, kind: "moment" }
      : parameter,
  );

/** Set one argument. Moving an event's start moves its end by as much. */
export function withArgument(draft: Arguments, name: string, value: unknown): Arguments {
  const end = new Date(clockOf(draft.end) + clockOf(value) - clockOf(draft.start));
  const moves = name === "start" && draft.time_zone && !Number.isNaN(end.getTime());
  return { ...draft, [name]: value, ...(moves ? { end: end.toISOString().slice(0, 16) } : {}) };
}
