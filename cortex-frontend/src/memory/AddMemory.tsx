import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { Form } from "@/ui/Form";
import { toast } from "@/ui/toasts";
import { FacetField, FactField } from "./fields";
import { refreshMemory } from "./queries";

interface AddMemoryProps {
  poolId: string;
  onConflict: () => void;
  onDone: () => void;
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
    const { memory, conflicts } = await unwrap(api.POST("/api/memory", { body }));
    await refreshMemory();
    toast({ tone: "memory", title: "Added to the pool", detail: memory.text });
    if (conflicts.some(({ resolution }) => !resolution)) onConflict();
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
