import { CountBadge } from "@/shared/ui/CountBadge";

export function ConflictCount({ amount }: { amount: number }) {
  const what = amount === 1 ? "open conflict" : "open conflicts";
  return <CountBadge amount={amount} what={what} colour="bg-error" />;
}
