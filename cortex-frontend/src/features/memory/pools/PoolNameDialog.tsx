import { useOrgId } from "@/features/workspaces/workspace";
import { api, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { NameDialog } from "@/shared/ui/NameDialog";
import { byPool, refreshMemory } from "./queries";

interface PoolNameDialogProps {
  /** The pool to rename. Without one, a pool is created. */
  pool?: Pool;
  onSaved?: (pool: Pool) => void;
  onClose: () => void;
}

export function PoolNameDialog({ pool, onSaved, onClose }: PoolNameDialogProps) {
  const org_id = useOrgId();

  async function save(name: string) {
    const body = { name };
    const saved = await unwrap(
      pool
        ? api.PATCH("/api/pools/{pool_id}", { params: byPool(pool.id), body })
        : api.POST("/api/pools", { body: { ...body, org_id } }),
    );
    await refreshMemory();
    onSaved?.(saved);
  }

  return (
    <NameDialog
      title={pool ? "Rename pool" : "New named pool"}
      description="Any canvas in this workspace can use a named pool, so what one learns, the others know."
      action={pool ? "Rename" : "Create pool"}
      label="Pool name"
      placeholder="Company policies"
      name={pool?.name}
      save={save}
      onClose={onClose}
    />
  );
}
