import { useEffect, useState } from "react";
import { formatSeconds } from "./format";

/** Counts up from an instant, so that a silent wait is visibly alive. */
export function Elapsed({ since }: { since: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - Date.parse(since)) / 1000));
  return (
    <span aria-hidden className="tabular-nums">
      {formatSeconds(seconds)}
    </span>
  );
}
