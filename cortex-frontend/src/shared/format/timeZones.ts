/** A browser that cannot name its zone gives one of these, and the server would refuse them. */
const NAMELESS = /^(Etc\/Unknown|[+-])/;

export function browserZone(): string | undefined {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return NAMELESS.test(timeZone) ? undefined : timeZone;
}

/** With the one in use, which may go by a name that this browser does not list. */
export const zonesWith = (current?: string) =>
  [...new Set([...Intl.supportedValuesOf("timeZone"), "UTC", current ?? "UTC"])].sort();
