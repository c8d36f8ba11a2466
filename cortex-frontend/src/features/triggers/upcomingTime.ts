const PARTS = { weekday: "short", month: "short", day: "numeric", hour: "numeric" } as const;

/** A time to come, on the clocks of `timeZone` or else the reader's. */
export function formatUpcoming(iso: string, timeZone?: string): string {
  const at = new Date(iso);
  const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const format = (zone?: string, timeZoneName?: "short") =>
    at.toLocaleString(undefined, {
      ...PARTS,
      minute: "2-digit",
      year,
      timeZone: zone,
      timeZoneName,
    });
  try {
    return format(timeZone);
  } catch {
    return format(undefined, "short"); // The server may know a zone that this browser does not.
  }
}
