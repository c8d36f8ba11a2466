import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import { useLocation } from "wouter";
import { api, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";
import type { Pool } from "@/api/types";
import { AddMemory } from "@/memory/AddMemory";
import { afterErasing } from "@/memory/changes";
import { EraseDialog } from "@/memory/EraseDialog";
import { FacetField } from "@/memory/fields";
import { PoolNameDialog } from "@/memory/PoolNameDialog";
import { allPools, byPool, listMemories, poolKey } from "@/memory/queries";
import { useHasMessages } from "@/messages/queries";
import { useAddress } from "@/shell/address";
import { ImportDialog } from "@/transfer/ImportDialog";
import { Dialog } from "@/ui/Dialog";
import { count, countMemories } from "@/ui/format";
import { NO_FILTERS } from "./filters";

interface TaskProps {
  pool: Pool;
  onClose: () => void;
}

const DIALOGS = {
  add: AddDialog,
  import: ImportDialog,
  rename: PoolNameDialog,
  eraseSubject: EraseSubject,
  empty: EmptyPool,
  delete: DeletePool,
};

export type PoolTask = keyof typeof DIALOGS;

export function PoolDialogs({ task, ...props }: TaskProps & { task: PoolTask }) {
  const TaskDialog = DIALOGS[task];
  return <TaskDialog {...props} />;
}

function AddDialog({ pool, onClose }: TaskProps) {
  const { change } = useAddress();
  return (
    <Dialog
      narrow
      title="Add a memory"
      description="It is stored as written, and checked against what the pool already holds."
      onClose={onClose}
    >
      <AddMemory
        poolId={pool.id}
        onConflict={() => change({ view: "conflicts", box: null })}
        onDone={onClose}
      />
    </Dialog>
  );
}

/** Says how much a subject holds, so that a misspelt one doesn't pass for an erased one. */
function useSubjectHint(pool: Pool, typed: string) {
  const [subject] = useDebounce(typed, 250);
  const { data } = useQuery({
    queryKey: poolKey(pool.id, "subject", subject),
    queryFn: () => listMemories({ pool_id: pool.id, subject, status: "any", limit: 1 }),
    enabled: subject !== "",
  });
  const hasMessages = useHasMessages({ pool_id: pool.id, subject }, subject !== "");
  if (!data || hasMessages === undefined || subject !== typed) return "Spelled as in the list.";
  if (!data.matching && hasMessages)
    return `This pool has messages about ${subject}, and no facts.`;
  return data.matching
    ? `This pool has ${countMemories(data.matching)} about ${subject}.`
    : `This pool has no memory about “${subject}”. Check the spelling.`;
}

function EraseSubject({ pool, onClose }: TaskProps) {
  const { params, change } = useAddress();
  const [typed, setTyped] = useState(params.subject ?? "");
  const subject = typed.trim();
  const hint = useSubjectHint(pool, subject);

  async function erase() {
    const query = { pool_id: pool.id, subject };
    const { runs_deleted } = await unwrap(api.DELETE("/api/memory", { params: { query } }));
    change({ subject: null, memory: null }, { replace: true });
    await afterErasing(`Erased ${subject}`, `${count(runs_deleted, "run")} deleted too`);
  }

  return (
    <EraseDialog
      title="Erase a subject?"
      description="Every fact and message about the subject goes for good, from this pool and its agents’ private memories. So does every run about the subject that used this pool."
      action="Erase for good"
      incomplete={!subject}
      submit={erase}
      onClose={onClose}
    >
      <FacetField label="Subject" hint={hint} poolId={pool.id} value={typed} onChange={setTyped} />
    </EraseDialog>
  );
}

function EmptyPool({ pool, onClose }: TaskProps) {
  const { change } = useAddress();

  async function erase() {
    await api.DELETE("/api/memory", { params: { query: { pool_id: pool.id, all: true } } });
    change({ ...NO_FILTERS, memory: null }, { replace: true });
    await afterErasing(`Emptied ${pool.name}`);
  }

  return (
    <EraseDialog
      title={`Erase all memories in ${pool.name}?`}
      description="They go for good, whatever their status, with the pool’s messages, their history, their conflicts and the agents’ private memories. The empty pool stays."
      action="Erase for good"
      submit={erase}
      onClose={onClose}
    />
  );
}

function DeletePool({ pool, onClose }: TaskProps) {
  const [, navigate] = useLocation();

  async function erase() {
    await api.DELETE("/api/pools/{pool_id}", { params: byPool(pool.id) });
    queryClient.setQueryData(allPools.queryKey, (pools) =>
      pools?.filter(({ id }) => id !== pool.id),
    );
    navigate("/memory", { replace: true });
    await afterErasing(`Deleted ${pool.name}`);
  }

  return (
    <EraseDialog
      title={`Delete ${pool.name}?`}
      description="The pool and its memories go for good. Canvases that use it won’t run until they are given another."
      action="Delete for good"
      submit={erase}
      onClose={onClose}
    />
  );
}
