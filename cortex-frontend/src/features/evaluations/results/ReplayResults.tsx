import { useQuery } from "@tanstack/react-query";
import { MarkedText } from "@/features/comparisons/MarkedText";
import { MemoryLink } from "@/features/memory/facts/MemoryLink";
import { oneMemory } from "@/features/memory/lineage/queries";
import type { TurnResult } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Notice } from "@/shared/ui/Notice";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { CASE_LIST, CaseRow, MOST_OPENED } from "./CaseRow";
import { Mishaps, NoOutput, Quoted } from "./CaseTurns";
import type { Results } from "./queries";
import { outOf, REPLAY_RESULTS, stateOf } from "./wording";

const MOST_NAMED = 20;
const NO_EVIDENCE: string[] = [];

/** Whose answers a correction would have changed. Those come first. */
export function ReplayResults({ evaluation, cases, factId }: Results & { factId: string }) {
  const fact = useQuery(oneMemory(factId)).data;
  const changed = cases.filter(({ result }) => result === "failed");
  const subjects = [...new Set(changed.flatMap(({ subject }) => subject ?? []))];
  const unnamed = subjects.length - MOST_NAMED;

  return (
    <>
      <section
        aria-label="Outcome"
        className="grid grid-cols-1 gap-1 rounded-xl border bg-card px-4 py-3 shadow-card"
      >
        <h2 className="text-lg font-semibold">
          {outOf(changed.length, cases.length)} {cases.length === 1 ? "answer" : "answers"} would
          have changed{evaluation.running > 0 && " so far"}
          {evaluation.errors > 0 && `, and ${count(evaluation.errors, "run")} could not be judged`}
        </h2>
        {subjects.length > 0 && (
          <p>
            <span className="text-muted">Given to</span> {subjects.slice(0, MOST_NAMED).join(", ")}
            {unnamed > 0 && ` and ${count(unnamed, "other")}`}
          </p>
        )}
        {fact && (
          <p>
            <span className="text-muted">
              {fact.status === "active" ? "Memory now holds" : "Memory no longer holds"}
            </span>{" "}
            <MemoryLink memory={fact} className="text-link" />
          </p>
        )}
        <p className="text-sm text-muted">
          The runs were repeated as trials with today’s memory, so anything else that it has gained
          can change an answer too.
        </p>
      </section>
      <ul aria-label="Runs" className={CASE_LIST}>
        {[...changed, ...cases.filter(({ result }) => result !== "failed")].map((it) => (
          <CaseRow
            key={it.number}
            of={it}
            deservesALook={changed.slice(0, MOST_OPENED).includes(it)}
            outcome={<StatusLabel status={REPLAY_RESULTS[stateOf(it)]} />}
          >
            {it.turns.map((turn) => (
              <BeforeAndAfter key={turn.execution_id} turn={turn} />
            ))}
          </CaseRow>
        ))}
      </ul>
    </>
  );
}

function BeforeAndAfter({ turn }: { turn: TurnResult }) {
  const { earlier_output: before, output: after } = turn;
  const note = turn.findings[0]?.note;
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="grid grid-cols-1 gap-x-4 gap-y-2 @2xl:grid-cols-2">
        <Quoted title="Before" runId={before === null ? null : turn.earlier_id}>
          {before === null ? (
            <p className="text-muted">That run has been deleted.</p>
          ) : (
            <MarkedText text={before} other={after ?? before} evidence={NO_EVIDENCE} />
          )}
        </Quoted>
        <Quoted title="After the correction" runId={turn.execution_id}>
          {after ? (
            <MarkedText text={after} other={before ?? after} evidence={NO_EVIDENCE} />
          ) : (
            <NoOutput turn={turn} />
          )}
        </Quoted>
      </div>
      <Mishaps turn={turn} />
      {note && <Notice tone="error">{note}</Notice>}
    </div>
  );
}
