import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import type { Added } from "@/shared/api/types";
import { Form } from "@/shared/ui/Form";
import { toast, type Toast } from "@/shared/ui/toasts";
import { refreshMemory } from "../pools/queries";
import { BLANK_MEMORY, changedIn, MemoryFields } from "./MemoryFields";

interface AddMemoryProps {
  poolId: string;
  onConflict: () => void;
  onDone: () => void;
}

function confirmation({ memory, checks_pending, check_error }: Added): Omit<Toast, "key"> {
  if (check_error) {
    const title = "Added, but not checked for conflicts yet";
    return { tone: "error", title, detail: check_error, lasting: true };
  }
  const title =
    checks_pending > 0 ? "Added, and still being checked for conflicts" : "Added to the pool";
  return { tone: "memory", title, detail: memory.text };
}

export function AddMemory({ poolId, onConflict, onDone }: AddMemoryProps) {
  const [typed, setTyped] = useState(BLANK_MEMORY);

  async function add() {
    const body = { pool_id: poolId, ...changedIn(typed, BLANK_MEMORY), text: typed.text.trim() };
    const added = await unwrap(api.POST("/api/memory", { body }));
    await refreshMemory();
    toast(confirmation(added));
    if (added.conflicts.some(({ resolution }) => !resolution)) onConflict();
  }

  return (
    <Form action="Remember" incomplete={!typed.text.trim()} submit={add} onClose={onDone}>
      <MemoryFields
        isNew
        poolId={poolId}
        value={typed}
        onChange={(change) => setTyped({ ...typed, ...change })}
      />
    </Form>
  );
}
