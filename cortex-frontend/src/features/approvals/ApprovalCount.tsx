import { useQuery } from "@tanstack/react-query";
import { CountBadge } from "@/shared/ui/CountBadge";
import { attention } from "./queries";

export function ApprovalCount() {
  const amount = useQuery(attention).data?.approvals;
  return <CountBadge amount={amount} what="waiting" colour="bg-running" />;
}
