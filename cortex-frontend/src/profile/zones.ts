const UNKNOWN = "Etc/Unknown";

export function browserZone(): string | undefined {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return timeZone === UNKNOWN ? undefined : timeZone;
}

/** With the one in use, which may go by a name that this browser does not list. */
export const zonesWith = (current?: string) =>
  [...new Set([...Intl.supportedValuesOf("timeZone"), "UTC", current ?? "UTC"])].sort();
