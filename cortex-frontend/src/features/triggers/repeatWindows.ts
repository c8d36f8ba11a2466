import { count } from "@/shared/format/format";

export const WINDOWS = [0, 60, 300, 3_600, 86_400, 7 * 86_400, 30 * 86_400];

const UNITS = { day: 86_400, hour: 3_600, minute: 60 };

export function windowInWords(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? [
    "second",
    1,
  ];
  return seconds === 0 ? "Off" : count(seconds / size, unit);
}
