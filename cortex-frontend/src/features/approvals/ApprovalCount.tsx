import { useQuery } from "@tanstack/react-query";
import { attention } from "./queries";

export function ApprovalCount() {
  const amount = useQuery(attention).data?.approvals;
  if (!amount) return null;
  return (
    <span className="relative min-w-4.5 shrink-0 rounded-full bg-running px-1.25 py-px text-center text-xs font-semibold text-card tabular-nums">
      {amount.toLocaleString()}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
