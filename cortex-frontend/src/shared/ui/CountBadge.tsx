interface CountBadgeProps {
  amount?: number;
  /** There are more than `amount`. */
  more?: boolean;
  /** What screen readers say after the number. */
  what: string;
  colour: string;
}

export function CountBadge({ amount, more, what, colour }: CountBadgeProps) {
  if (!amount) return null;
  return (
    <span
      className={`relative min-w-4.5 shrink-0 rounded-full px-1.25 py-px text-center text-xs font-semibold text-card tabular-nums ${colour}`}
    >
      {amount.toLocaleString()}
      {more && "+"}
      <span className="sr-only"> {what}</span>
    </span>
  );
}
