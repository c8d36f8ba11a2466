import { useInfiniteQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronRight, MessagesSquare } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useOrgId } from "@/features/workspaces/workspace";
import type { Execution } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { batchPath, comparisonPath, evaluationPath, runPath } from "@/shared/navigation/paths";
import { unhandled } from "@/shared/ui/FailedSteps";
import { Loaded } from "@/shared/ui/Loaded";
import { Tag } from "@/shared/ui/Tag";
import { EarlierTurns } from "../results/EarlierTurns";
import { TrialTag } from "../results/TrialTag";
import { runLabel } from "../state/queries";
import { turnsOf } from "../state/turns";
import { RunVisibility } from "../transcript/RunVisibility";
import { COVERS_ROW, HistoryRow, LIVE_POLL_MS, RowLink, type Column } from "./HistoryFrame";

const PREVIEW_CHARS = 300;

export const GIST: Column<Execution> = {
  title: "Input and answer",
  cell: (run) => <Gist run={run} />,
};

interface RowsProps {
  run: Execution;
  columns: Column<Execution>[];
}

/** The row of a run, or of the conversation whose latest turn it is. */
export function GroupedRows({ run, columns }: RowsProps) {
  const [open, setOpen] = useState(false);
  const { conversation_key: key, turn } = run;
  if (!key || !turn || turn === 1) return <HistoryRow item={run} columns={columns} />;

  const opener = (
    <>
      <div className="flex items-center gap-2">
        <button
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={clsx(COVERS_ROW, "flex min-w-0 items-center gap-1")}
        >
          <ChevronRight className={clsx("-ml-1 text-muted", open && "rotate-90")} />
          <span className="truncate">{titleOf(run)}</span>
        </button>
        <Tag icon={MessagesSquare}>{count(turn, "turn")}</Tag>
      </div>
      <Answer run={run} />
    </>
  );
  // What one turn took would be read as the whole conversation's.
  const shared = { ...run, summary: null };
  return (
    <>
      <HistoryRow item={shared} columns={withGist(columns, () => opener)} />
      {open && <Turns conversationKey={key} columns={columns} />}
    </>
  );
}

const withGist = (columns: Column<Execution>[], cell: Column<Execution>["cell"]) =>
  columns.map((column) => (column === GIST ? { ...GIST, cell } : column));

function Turns({ conversationKey, columns }: { conversationKey: string } & Omit<RowsProps, "run">) {
  const turns = useInfiniteQuery({
    ...turnsOf({ conversation_key: conversationKey }),
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some((run) => !run.summary) && LIVE_POLL_MS,
  });
  const indented = withGist(columns, (run) => (
    <div className="ml-1 border-l-2 pl-3">
      <Gist run={run} />
    </div>
  ));
  return (
    <>
      {(!turns.data || turns.hasNextPage) && (
        <tr className="border-b bg-canvas">
          <td colSpan={2} className="px-4 py-1">
            <Loaded what="The turns" query={turns}>
              {() => <EarlierTurns of={turns} />}
            </Loaded>
          </td>
        </tr>
      )}
      {turns.data?.map((run) => (
        <HistoryRow key={run.id} item={run} columns={indented} className="bg-canvas" />
      ))}
    </>
  );
}

const titleOf = (run: Execution) => runLabel(run) || run.input_preview || "No input";

function Answer({ run }: { run: Execution }) {
  return (
    <p className="truncate text-sm">
      {(run.error || run.output)?.slice(0, PREVIEW_CHARS) ||
        (run.summary ? "No answer" : "No answer yet")}
    </p>
  );
}

function Gist({ run }: { run: Execution }) {
  const tag = "shrink-0 rounded-full border px-1.5 text-xs";
  const inOrg = useOrgId() !== null;
  const failures = run.status === "failed" ? 0 : unhandled(run.failures).length;
  return (
    <>
      <div className="flex items-center gap-2">
        <RowLink href={runPath(run.id)}>{titleOf(run)}</RowLink>
        {run.turn && <span className={tag}>Turn {run.turn}</span>}
        {run.batch_id && (
          <Link href={batchPath(run.batch_id)} className={`${tag} relative hover:bg-wash`}>
            Batch
          </Link>
        )}
        {run.evaluation_id && (
          <Link
            href={evaluationPath(run.evaluation_id)}
            className={`${tag} relative hover:bg-wash`}
          >
            Evaluation
          </Link>
        )}
        {run.comparison_id && (
          <Link
            href={comparisonPath(run.comparison_id)}
            className={`${tag} relative hover:bg-wash`}
          >
            Comparison
          </Link>
        )}
        {inOrg && !run.org_id && <RunVisibility run={run} />}
        {run.trial && !run.comparison_id && <TrialTag />}
        {run.retry_of && <span className={tag}>Retry</span>}
        {!run.shared_memory && <span className={tag}>Memory off</span>}
        {run.failures?.some(({ handled }) => handled) && <span className={tag}>Fell back</span>}
        {failures ? (
          <span className={`${tag} text-error`}>{count(failures, "step")} failed</span>
        ) : null}
      </div>
      <Answer run={run} />
    </>
  );
}
