import { useInfiniteQuery } from "@tanstack/react-query";
import type { Evaluation } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { historyOf } from "./queries";
import { describeVariant, statusOf } from "./wording";

const OLDER = "older";

/** Chooses the other evaluation, which the address then names as `against`. */
export function CompareWith({ evaluation, other }: { evaluation: Evaluation; other?: Evaluation }) {
  const { params, change } = useAddress();
  const history = useInfiniteQuery(historyOf(evaluation.canvas_id));
  const listed = history.data?.pages.flatMap(({ items }) => items) ?? [];
  const others = [...listed, ...(other && !listed.some(({ id }) => id === other.id) ? [other] : [])]
    .filter(({ id, memory_id }) => id !== evaluation.id && !memory_id)
    // Those of the same set first.
    .sort(
      (a, b) => Number(b.set_id === evaluation.set_id) - Number(a.set_id === evaluation.set_id),
    );
  if (others.length === 0 && !history.hasNextPage) return null;

  return (
    <select
      aria-label="Compare with"
      className="control h-8 w-64! max-w-full truncate py-0! font-medium"
      value={params.against ?? ""}
      onChange={({ target: { value } }) =>
        value === OLDER ? history.fetchNextPage() : change({ against: value })
      }
    >
      <option value="">{params.against ? "Don’t compare" : "Compare with…"}</option>
      {others.map((it) => (
        <option key={it.id} value={it.id}>
          vs. {it.name !== evaluation.name && `${it.name}: `}
          {describeVariant(it)}, {statusOf(it).word}, {formatMoment(it.created_at)}
        </option>
      ))}
      {history.hasNextPage && <option value={OLDER}>List older ones too…</option>}
    </select>
  );
}
