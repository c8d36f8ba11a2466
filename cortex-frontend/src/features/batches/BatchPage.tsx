import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { refreshApprovals } from "@/features/approvals/queries";
import { ResultHeading, ResultPage } from "@/features/runs/transcript/ResultPage";
import { isViewer } from "@/features/workspaces/roles";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { Batch, BatchRow } from "@/shared/api/types";
import { count, formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { ShowsCheckboxes } from "@/shared/ui/Checkbox";
import { EmptyState } from "@/shared/ui/Placeholders";
import { BatchActions, DecisionBar } from "./BatchActions";
import { BatchProgress } from "./BatchProgress";
import { BatchTable } from "./BatchTable";
import { batchOf, refreshBatch } from "./queries";
import { RowPanel } from "./RowPanel";
import { columnsOf, pendingApproval, ROW_STATES, rowState, sortRows, type RowState } from "./rows";

export default function BatchPage({ id }: { id: string }) {
  return (
    <ResultPage title="Batch" noun="batch" query={useQuery(batchOf(id))}>
      {(loaded) => <Results {...loaded} />}
    </ResultPage>
  );
}

const approvalsIn = (rows: BatchRow[]) => rows.flatMap((row) => pendingApproval(row)?.id ?? []);

function Results({ batch, rows }: { batch: Batch; rows: BatchRow[] }) {
  const { params, change } = useAddress();
  const set = (fields: Parameters<typeof change>[0]) => change(fields, { replace: true });
  const state = (Object.keys(ROW_STATES) as RowState[]).find((state) => state === params.status);
  const [key, descending] = [params.sort ?? "row", params.order === "descending"];
  const columns = useMemo(() => columnsOf(rows), [rows]);
  const shown = useMemo(() => {
    const matching = rows.filter((row) => !state || rowState(row) === state);
    const column = columns.find((column) => column.key === key);
    return column ? sortRows(matching, column, descending) : matching;
  }, [rows, columns, state, key, descending]);

  // Approvals are ticked rather than rows, so a row's next question is never approved unseen.
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  function tick(rows: BatchRow[], on: boolean) {
    const next = new Set(ticked);
    for (const id of approvalsIn(rows)) next[on ? "add" : "delete"](id);
    setTicked(next);
  }

  // The navigation counts approvals too, and would lag behind this page.
  const asking = approvalsIn(rows).length;
  useEffect(() => void refreshApprovals(), [asking]);

  const open = rows.find(({ row }) => String(row) === params.row);
  const tokens = rows.reduce((sum, row) => sum + (row.tokens ?? 0), 0);
  return (
    <div className="flex min-h-0 flex-1">
      <div tabIndex={-1} className="relative flex min-w-0 flex-1 flex-col bg-card outline-none">
        <div className="grid shrink-0 grid-cols-1 gap-4 border-b px-6 pt-5 pb-3">
          <ResultHeading
            back={{ href: canvasPath(batch.canvas_id), name: batch.canvas_name }}
            title={`Batch of ${batch.name}`}
            facts={
              <>
                <span>{formatMoment(batch.created_at)}</span>
                {tokens > 0 && <span>{count(tokens, "token")} in finished runs</span>}
              </>
            }
          >
            <BatchActions batch={batch} rows={rows} />
          </ResultHeading>
          <BatchProgress rows={rows} shown={state} onShow={(status) => set({ status })} />
        </div>
        <UnlessViewer of={batch}>
          <DecisionBar
            batchId={batch.id}
            approvalIds={approvalsIn(shown).filter((id) => ticked.has(id))}
            onClear={() => setTicked(new Set())}
          />
        </UnlessViewer>
        {shown.length > 0 ? (
          <ShowsCheckboxes value={!isViewer(batch)}>
            <BatchTable
              rows={shown}
              columns={columns}
              sorting={{ key, descending }}
              onSort={({ key, descending }) =>
                set({ sort: key, order: descending ? "descending" : null })
              }
              isTicked={(row) => ticked.has(pendingApproval(row)?.id ?? "")}
              onTick={tick}
              openRow={open?.row}
              onOpen={({ row }) => set({ row: String(row) })}
            />
          </ShowsCheckboxes>
        ) : state ? (
          <EmptyState
            title="No such rows"
            action={<Button onClick={() => set({ status: null })}>Show all</Button>}
          >
            No row of this batch has the status “{ROW_STATES[state].word}” now.
          </EmptyState>
        ) : (
          <EmptyState title="No rows left">Their runs were deleted with their subjects.</EmptyState>
        )}
      </div>
      {open && (
        <RowPanel
          key={open.row}
          row={open}
          readOnly={isViewer(batch)}
          onDecided={() => void refreshBatch(batch.id)}
          onClose={() => set({ row: null })}
        />
      )}
    </div>
  );
}
