import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/Button";
import { TextArea, TextField } from "@/ui/Fields";
import { Notice } from "@/ui/Notice";
import { toast } from "@/ui/toasts";
import { openConflictPanel } from "./conflicts";
import { refreshPool } from "./pool";

export function AddMemory({ poolId, onDone }: { poolId: string; onDone: () => void }) {
  const [text, setText] = useState("");
  const [subject, setSubject] = useState("");

  const add = useMutation({
    mutationFn() {
      const body = { pool_id: poolId, text: text.trim(), subject: subject.trim() || undefined };
      return unwrap(api.POST("/api/memory", { body }));
    },
    async onSuccess({ memory, conflicts }) {
      await refreshPool(poolId);
      toast({ tone: "memory", title: "Added to the pool", detail: memory.text });
      if (conflicts.length > 0) openConflictPanel();
      onDone();
    },
  });

  return (
    <form
      className="grid animate-appear gap-3 rounded-xl border p-3"
      onSubmit={(event) => {
        event.preventDefault();
        add.mutate();
      }}
    >
      <TextArea
        label="Fact"
        placeholder="One sentence that stands on its own"
        autoFocus
        maxLength={4000}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <TextField
        label="Subject"
        optional
        hint="Whom it is about. Without one, every run can recall it."
        maxLength={200}
        value={subject}
        onChange={(event) => setSubject(event.target.value)}
      />
      {add.error && <Notice tone="error">{add.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        <Button variant="quiet" onClick={onDone}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" busy={add.isPending} disabled={!text.trim()}>
          Remember
        </Button>
      </div>
    </form>
  );
}
