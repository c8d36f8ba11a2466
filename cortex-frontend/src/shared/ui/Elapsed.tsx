import { createContext, use } from "react";
import { formatSeconds } from "@/shared/format/format";
import { useNow } from "./useNow";

/** The time to count up to in place of the present, as in a replay. */
export const RecordedTime = createContext<number | undefined>(undefined);

/** Counts up from an instant, so that a silent wait is visibly alive. */
export function Elapsed({ since }: { since: string }) {
  const recorded = use(RecordedTime);
  const now = useNow(recorded === undefined);
  const seconds = Math.max(0, Math.floor(((recorded ?? now) - Date.parse(since)) / 1000));
  return (
    <span aria-hidden className="tabular-nums">
      {formatSeconds(seconds)}
    </span>
  );
}
