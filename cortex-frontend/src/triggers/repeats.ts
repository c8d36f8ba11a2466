import { count } from "@/ui/format";

export const USUAL_WINDOW = 300;
export const WINDOWS = [0, 60, USUAL_WINDOW, 3_600, 86_400, 7 * 86_400, 30 * 86_400];

const UNITS = { day: 86_400, hour: 3_600, minute: 60 };

export function windowInWords(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? [
    "second",
    1,
  ];
  return seconds === 0 ? "Off" : count(seconds / size, unit);
}
