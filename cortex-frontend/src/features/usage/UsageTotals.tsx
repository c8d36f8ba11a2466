import type { Totals } from "@/shared/api/types";
import { count, formatCompact, formatMoney } from "@/shared/format/format";
import { Notice } from "@/shared/ui/Notice";

const percent = new Intl.NumberFormat(undefined, { style: "percent" });

export function UsageTotals({ total }: { total: Totals }) {
  const { tokens, memory_tokens, unpriced_tokens, cost_usd, memory_cost_usd } = total;
  const figures = [
    {
      name: "Cost",
      value: cost_usd === null ? "Unknown" : formatMoney(cost_usd),
      detail: unpriced_tokens > 0 && cost_usd !== null ? "Where a price is known" : "In US dollars",
    },
    {
      name: "Tokens",
      value: formatCompact(tokens),
      detail: `${formatCompact(total.prompt_tokens)} in, ${formatCompact(total.completion_tokens)} out`,
    },
    {
      name: "Memory’s share",
      value: percent.format(tokens && memory_tokens / tokens),
      detail: `Of the tokens${memory_cost_usd === null ? "" : `, for ${formatMoney(memory_cost_usd)}`}`,
    },
  ];
  return (
    <>
      <dl className="grid grid-cols-2 gap-4 tabular-nums sm:grid-cols-3">
        {figures.map(({ name, value, detail }) => (
          <div key={name} className="max-sm:last:col-span-2">
            <dt className="text-muted">{name}</dt>
            <dd className="text-2xl font-semibold tracking-tight">{value}</dd>
            <dd className="text-sm text-muted">{detail}</dd>
          </div>
        ))}
      </dl>
      {unpriced_tokens > 0 && (
        <Notice>
          No price is known for {count(unpriced_tokens, "token")}, so costs and budgets leave them
          out.
        </Notice>
      )}
    </>
  );
}
