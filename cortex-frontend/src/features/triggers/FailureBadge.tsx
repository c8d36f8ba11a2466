import { useQuery } from "@tanstack/react-query";
import { ZapOff } from "lucide-react";
import { lazy, Suspense } from "react";
import { attention } from "@/features/approvals/queries";
import { count } from "@/shared/format/format";
import { Menu } from "@/shared/ui/Menu";
import { Loading } from "@/shared/ui/Placeholders";

const FailureList = lazy(() => import("./FailureList"));

/** The server lists no more than this many. */
const MOST_LISTED = 100;

export function FailureBadge() {
  const failures = useQuery(attention).data?.failures;
  if (!failures?.length) return null;
  return (
    <Menu
      label={count(failures.length, "trigger failure")}
      align="end"
      width={344}
      className="w-auto! gap-1! px-1.5 max-sm:px-0.5"
      trigger={
        <>
          <ZapOff className="text-error max-sm:hidden" />
          <span className="min-w-4.5 rounded-full bg-error px-1.25 py-px text-xs font-semibold text-card tabular-nums">
            {failures.length < MOST_LISTED ? failures.length : `${MOST_LISTED - 1}+`}
          </span>
        </>
      }
    >
      <Suspense fallback={<Loading />}>
        <FailureList failures={failures} />
      </Suspense>
    </Menu>
  );
}
