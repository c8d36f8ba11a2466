import { clsx } from "clsx";
import { TrendingDown, TrendingUp } from "lucide-react";
import { useMemo, useState } from "react";
import type { Evaluation } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { StatusLabel, type Status } from "@/shared/ui/StatusLabel";
import { Switch } from "@/shared/ui/Switch";
import { Outcome, OUTCOME_WIDTH } from "./CaseResults";
import { CASE_LIST, CaseRow, MOST_OPENED } from "./CaseRow";
import { CaseTurns } from "./CaseTurns";
import { Figures } from "./Figures";
import { changeIn, pairUp, type Pair } from "./pairs";
import type { Results } from "./queries";
import { describeVariant } from "./wording";

const CHANGES = {
  worse: { word: "Worse", icon: TrendingDown, tone: "error" },
  better: { word: "Better", icon: TrendingUp, tone: "success" },
} satisfies Record<string, Status>;

const SIDES = ["before", "after"] as const;
const TITLES = { before: "Before", after: "After" };

/** Two evaluations case by case. The cases that got worse come first. */
export function Comparison({ before, after }: { before: Results; after: Results }) {
  const [only, setOnly] = useState(false);
  const pairs = useMemo(() => pairUp(before.cases, after.cases), [before.cases, after.cases]);
  const those = (change: ReturnType<typeof changeIn>) =>
    pairs.filter((pair) => changeIn(pair) === change);
  const [worse, better, rest] = [those("worse"), those("better"), those(undefined)];
  const changed = [...worse, ...better];
  const sides = { before: before.evaluation, after: after.evaluation };

  return (
    <>
      <Figures {...sides} />
      <section aria-label="Cases" className="grid grid-cols-1 gap-2">
        <div className="flex min-h-8 flex-wrap items-center gap-x-4">
          <h2 className="text-lg font-semibold">Cases</h2>
          <div role="status" aria-label="Changes" className="mr-auto flex gap-3 text-sm text-muted">
            {worse.length > 0 && (
              <StatusLabel status={{ ...CHANGES.worse, word: `${worse.length} worse` }} />
            )}
            {better.length > 0 && (
              <StatusLabel status={{ ...CHANGES.better, word: `${better.length} better` }} />
            )}
            {changed.length === 0 && "None is better or worse"}
          </div>
          {changed.length > 0 && rest.length > 0 && (
            <Switch label="Only those that changed" checked={only} onChange={setOnly} />
          )}
        </div>
        <div className={CASE_LIST}>
          <div className="flex gap-4 px-4 py-2 @xl:justify-end">
            {SIDES.map((side) => (
              <Heading key={side} of={sides[side]} />
            ))}
          </div>
          <ul className="divide-y">
            {(only ? changed : [...changed, ...rest]).map((pair) => (
              <PairRow
                key={`${pair.before?.number} ${pair.after?.number}`}
                pair={pair}
                sides={sides}
                deservesALook={worse.slice(0, MOST_OPENED).includes(pair)}
              />
            ))}
          </ul>
        </div>
      </section>
    </>
  );
}

function Heading({ of: evaluation }: { of: Evaluation }) {
  return (
    <div className={clsx(OUTCOME_WIDTH, "text-sm")}>
      <p className="font-semibold">{describeVariant(evaluation)}</p>
      <p className="text-muted">{formatMoment(evaluation.created_at)}</p>
    </div>
  );
}

interface PairRowProps {
  pair: Pair;
  sides: Record<keyof Pair, Evaluation>;
  deservesALook: boolean;
}

function PairRow({ pair, sides, deservesALook }: PairRowProps) {
  const change = changeIn(pair);
  const either = pair.after ?? pair.before;
  if (!either) return null;
  return (
    <CaseRow
      of={either}
      deservesALook={deservesALook}
      className={clsx(change === "worse" && "bg-error/6")}
      outcome={
        <>
          {change && (
            <span className="@max-xl:order-last @xl:mr-4">
              <StatusLabel status={CHANGES[change]} />
            </span>
          )}{" "}
          <Outcome of={pair.before} /> <Outcome of={pair.after} />
        </>
      }
    >
      <div className="grid grid-cols-1 gap-6 @2xl:grid-cols-2">
        {SIDES.map((side) => (
          <div
            key={side}
            role="group"
            aria-label={TITLES[side]}
            className="grid grid-cols-1 content-start gap-2"
          >
            <h3 className="font-semibold">
              {TITLES[side]}{" "}
              <span className="font-normal text-muted">{describeVariant(sides[side])}</span>
            </h3>
            {pair[side] ? (
              <CaseTurns turns={pair[side].turns} />
            ) : (
              <p className="text-muted">It didn’t have this case.</p>
            )}
          </div>
        ))}
      </div>
    </CaseRow>
  );
}
