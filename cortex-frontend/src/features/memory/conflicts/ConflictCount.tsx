export function ConflictCount({ amount }: { amount: number }) {
  if (amount === 0) return null;
  return (
    <span className="relative min-w-4.5 shrink-0 rounded-full bg-error px-1.25 py-px text-center text-xs font-semibold text-card tabular-nums">
      {amount.toLocaleString()}
      <span className="sr-only"> open {amount === 1 ? "conflict" : "conflicts"}</span>
    </span>
  );
}
