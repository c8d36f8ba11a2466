import { useState } from "react";
import { useOrgId } from "@/features/workspaces/workspace";
import { api, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { byPool, refreshMemory } from "./queries";

interface PoolNameDialogProps {
  /** The pool to rename. Without one, a pool is created. */
  pool?: Pool;
  onSaved?: (pool: Pool) => void;
  onClose: () => void;
}

export function PoolNameDialog({ pool, onSaved, onClose }: PoolNameDialogProps) {
  const org_id = useOrgId();
  const [name, setName] = useState(pool?.name ?? "");

  async function save() {
    const body = { name: name.trim() };
    const saved = await unwrap(
      pool
        ? api.PATCH("/api/pools/{pool_id}", { params: byPool(pool.id), body })
        : api.POST("/api/pools", { body: { ...body, org_id } }),
    );
    await refreshMemory();
    onSaved?.(saved);
  }

  return (
    <FormDialog
      title={pool ? "Rename pool" : "New named pool"}
      description="Any canvas in this workspace can use a named pool, so what one learns, the others know."
      action={pool ? "Rename" : "Create pool"}
      incomplete={!name.trim()}
      submit={save}
      onClose={onClose}
    >
      <TextField
        label="Pool name"
        placeholder="Company policies"
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
    </FormDialog>
  );
}
