import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { useRef } from "react";
import type { Conflict } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { useDraft } from "@/shared/ui/drafts";
import { focusAround } from "@/shared/ui/focus";
import { Form } from "@/shared/ui/Form";
import { FactField } from "../facts/MemoryFields";
import { draftMerge, settleConflict } from "./decisions";

const ORIGINS = {
  model: "Drafted by the model. Check it before you merge.",
  rules: "Put together by rules, since no model could draft it. Check it before you merge.",
};

export function MergeEditor({ conflict, onClose }: { conflict: Conflict; onClose: () => void }) {
  const ref = useRef<HTMLDivElement>(null);
  const [edited, setEdited] = useDraft<string>(conflict.id);
  const {
    data: draft,
    error,
    isPending,
  } = useQuery({
    queryKey: ["merge-draft", conflict.id],
    queryFn: () => draftMerge(conflict),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const text = edited ?? draft?.text ?? "";

  if (isPending && edited === undefined) {
    return (
      <div className="flex items-center justify-between">
        <p role="status" className="flex items-center gap-2 text-muted">
          <LoaderCircle className="animate-spin" /> Drafting one fact from the two…
        </p>
        <Button variant="quiet" autoFocus onClick={onClose}>
          Cancel
        </Button>
      </div>
    );
  }

  async function merge() {
    focusAround(ref.current);
    await settleConflict(conflict, { action: "merge", text: text.trim() });
    setEdited(undefined);
  }

  function close() {
    setEdited(undefined);
    onClose();
  }

  return (
    <div ref={ref} className="animate-appear">
      <Form drafted action="Merge" incomplete={!text.trim()} submit={merge} onClose={close}>
        <FactField
          label="Merged fact"
          hint={
            draft
              ? ORIGINS[draft.by]
              : error
                ? `No draft came, but you can write one. ${error.message}`
                : undefined
          }
          value={text}
          onChange={setEdited}
        />
      </Form>
    </div>
  );
}
