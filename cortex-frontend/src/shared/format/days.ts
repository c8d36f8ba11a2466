export const LAST_DAY = "9999-12-30";

/** When a day begins on the reader's clock, which is the clock that the list's dates are shown on. */
export function startOfDay(day?: string | null, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return /^\d{4}-/.test(day ?? "") && start.getTime() ? withOffset(start) : undefined;
}

/** An ISO time with the local offset, so the server can match memories that have only a date. */
function withOffset(moment: Date): string {
  const east = Math.round(-moment.getTimezoneOffset());
  const clock = new Date(moment.getTime() + east * 60_000).toISOString().slice(0, -5);
  const offset = new Date(Math.abs(east) * 60_000).toISOString().slice(11, 16);
  return `${clock}${east < 0 ? "-" : "+"}${offset}`;
}
