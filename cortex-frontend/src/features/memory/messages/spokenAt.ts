import { formatMoment } from "@/shared/format/format";

const PARTS = {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
} as const;

/** On the speaker's clock, since that is what "tomorrow" in their words was counted from. */
export function formatSpokenAt(iso: string, timeZone: string): string {
  try {
    return new Date(iso).toLocaleString(undefined, { ...PARTS, timeZone });
  } catch {
    return formatMoment(iso); // The server may know a zone that this browser does not.
  }
}
