import { useLocation } from "wouter";
import { api } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { Dialog } from "@/shared/ui/Dialog";
import { AddDocuments } from "../documents/AddDocuments";
import { afterErasing } from "../facts/actions";
import { AddMemory } from "../facts/AddMemory";
import { EraseDialog } from "../facts/EraseDialog";
import { NO_FILTERS } from "../filters/filters";
import { ImportDialog } from "../importExport/ImportDialog";
import { PoolNameDialog } from "../pools/PoolNameDialog";
import { allPools, byPool } from "../pools/queries";
import { EraseSubject } from "../subjects/EraseSubject";

interface TaskProps {
  pool: Pool;
  onClose: () => void;
}

const DIALOGS = {
  add: AddDialog,
  documents: AddDocuments,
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
      description="They go for good, whatever their status, with the pool’s documents and messages, their history, their conflicts, its proposals and the agents’ private memories. The empty pool stays."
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
      description="The pool, its memories and its documents go for good. Canvases that use it won’t run until they are given another."
      action="Delete for good"
      submit={erase}
      onClose={onClose}
    />
  );
}
