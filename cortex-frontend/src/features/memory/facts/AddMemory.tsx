import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import type { Added } from "@/shared/api/types";
import { Form } from "@/shared/ui/Form";
import { toast, type Toast } from "@/shared/ui/toasts";
import { refreshMemory } from "../pools/queries";
import { FacetField, FactField } from "./MemoryFields";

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
  const [text, setText] = useState("");
  const [subject, setSubject] = useState("");
  const [category, setCategory] = useState("");

  async function add() {
    const body = {
      pool_id: poolId,
      text: text.trim(),
      subject: subject.trim() || undefined,
      category: category.trim() || undefined,
    };
    const added = await unwrap(api.POST("/api/memory", { body }));
    await refreshMemory();
    toast(confirmation(added));
    if (added.conflicts.some(({ resolution }) => !resolution)) onConflict();
  }

  return (
    <Form action="Remember" incomplete={!text.trim()} submit={add} onClose={onDone}>
      <FactField value={text} onChange={setText} />
      <FacetField
        label="Subject"
        optional
        hint="Whom it is about. Without one, every run can recall it."
        poolId={poolId}
        value={subject}
        onChange={setSubject}
      />
      <FacetField
        label="Category"
        optional
        poolId={poolId}
        value={category}
        onChange={setCategory}
      />
    </Form>
  );
}
