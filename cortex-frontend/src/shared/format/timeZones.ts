/** A browser that cannot name its zone gives one of these, and the server would refuse them. */
const NAMELESS = /^(Etc\/Unknown|[+-])/;

export function browserZone(): string | undefined {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return NAMELESS.test(timeZone) ? undefined : timeZone;
}

/** All time zones, plus the current one in case this browser doesn't list it. */
export const zonesWith = (current?: string) =>
  [...new Set([...Intl.supportedValuesOf("timeZone"), "UTC", current ?? "UTC"])].sort();
