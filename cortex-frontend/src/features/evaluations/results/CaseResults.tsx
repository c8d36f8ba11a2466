import { useState } from "react";
import type { CaseResult } from "@/shared/api/types";
import { formatDuration, formatMoney } from "@/shared/format/format";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { Switch } from "@/shared/ui/Switch";
import { CASE_LIST, CaseRow, MOST_OPENED } from "./CaseRow";
import { CaseTurns } from "./CaseTurns";
import { RESULTS, stateOf } from "./wording";

export function CaseResults({ cases }: { cases: CaseResult[] }) {
  const [only, setOnly] = useState(false);
  const wrong = cases.filter((it) => ["failed", "error"].includes(stateOf(it)));
  return (
    <section aria-label="Cases" className="grid grid-cols-1 gap-2">
      <div className="flex min-h-8 items-center justify-between gap-4">
        <h2 className="text-lg font-semibold">Cases</h2>
        {wrong.length > 0 && wrong.length < cases.length && (
          <Switch label="Only those that didn’t pass" checked={only} onChange={setOnly} />
        )}
      </div>
      <ul className={CASE_LIST}>
        {(only ? wrong : cases).map((it) => (
          <CaseRow
            key={it.number}
            of={it}
            deservesALook={wrong.slice(0, MOST_OPENED).includes(it)}
            outcome={<Outcome of={it} />}
          >
            <CaseTurns turns={it.turns} />
          </CaseRow>
        ))}
      </ul>
    </section>
  );
}

export const OUTCOME_WIDTH = "w-26 shrink-0 @4xl:w-52";

/** A case's result, time and cost. */
export function Outcome({ of: ran }: { of?: CaseResult }) {
  return (
    <span className={`${OUTCOME_WIDTH} flex items-center gap-2 text-sm text-muted tabular-nums`}>
      <span className="w-22 shrink-0">
        {ran ? <StatusLabel status={RESULTS[stateOf(ran)]} /> : "Not in the set"}
      </span>{" "}
      {ran && ran.result !== "running" && (
        <span className="@max-4xl:hidden">
          {formatDuration(ran.duration_ms)}
          {ran.cost_usd !== null && ` · ${formatMoney(ran.cost_usd)}`}
        </span>
      )}
    </span>
  );
}
