/** A call that names its time zone has its moments edited as that zone's clock shows them. */
import type { Arguments, Parameter } from "@/features/tools/parameters";

const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

/** As if in UTC, which leaves a clock's arithmetic. NaN for anything but a moment. */
const clockOf = (value: unknown) => Date.parse(`${MOMENT.exec(String(value))?.[0]}Z`);

export const withMoments = (parameters: Parameter[], given: Arguments): Parameter[] =>
  parameters.map((parameter) =>
    given.time_zone && MOMENT.test(String(given[parameter.name]))
      ? { ...parameter, kind: "moment" }
      : parameter,
  );

/** Moving the start keeps the length. */
export function withArgument(draft: Arguments, name: string, value: unknown): Arguments {
  const end = new Date(clockOf(draft.end) + clockOf(value) - clockOf(draft.start));
  const moves = name === "start" && draft.time_zone && !Number.isNaN(end.getTime());
  return { ...draft, [name]: value, ...(moves ? { end: end.toISOString().slice(0, 16) } : {}) };
}
