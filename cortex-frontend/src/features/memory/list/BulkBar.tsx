import { useMutation } from "@tanstack/react-query";
import { Archive, ArchiveRestore, Check, Tag, Trash2, X } from "lucide-react";
import { useRef, useState } from "react";
import { allPages, LARGEST_PAGE } from "@/shared/api/client";
import type { Memory, MemoryQuery } from "@/shared/api/types";
import { countMemories } from "@/shared/format/format";
import { Button, IconButton } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";
import { FormDialog } from "@/shared/ui/Form";
import { toastFailure } from "@/shared/ui/toasts";
import { categorise, confirmStillTrue, isActive, restore, retire } from "../facts/actions";
import { EraseMemories } from "../facts/EraseDialog";
import { FacetField } from "../facts/MemoryFields";
import { listMemories } from "../pools/queries";
import { MOST_SELECTED, type Selection } from "./selection";

export function BulkBar({ query, selection }: { query: MemoryQuery; selection: Selection }) {
  const ref = useRef<HTMLDivElement>(null);
  const [dialog, setDialog] = useState<"categorise" | "erase">();
  const { memories } = selection;
  const inactive = memories.filter((memory) => !isActive(memory));

  function finish() {
    focusAround(ref.current);
    setDialog(undefined);
    selection.clear();
  }

  const act = useMutation({
    mutationFn: (change: () => Promise<void>) => change(),
    onSuccess: finish,
    onError: toastFailure("Nothing was changed"),
  });
  const selectAll = useMutation({
    async mutationFn() {
      const page = (cursor?: string) => listMemories({ ...query, limit: LARGEST_PAGE, cursor });
      selection.set(await allPages(page, MOST_SELECTED), true);
    },
    onError: toastFailure("Couldn’t select them all"),
  });
  const performs = (change: () => Promise<void>) => ({
    variant: "quiet" as const,
    className: "text-text",
    disabled: act.isPending,
    onClick: () => act.mutate(change),
  });

  if (memories.length === 0) return null;

  return (
    <div
      ref={ref}
      role="group"
      aria-label="Selection"
      className="floating absolute inset-x-0 bottom-16 z-20 mx-auto flex w-fit max-w-[96%] animate-appear flex-wrap items-center p-1 pl-3"
    >
      <p role="status" className="mr-1 font-medium tabular-nums">
        {memories.length.toLocaleString()} selected
        {memories.length === MOST_SELECTED && ", the most at once"}
      </p>
      {/* A search by meaning finds distant relatives too, which "all" would take along unseen. */}
      {!query.q && memories.length < MOST_SELECTED && (
        <Button variant="quiet" busy={selectAll.isPending} onClick={() => selectAll.mutate()}>
          Select all
        </Button>
      )}
      <span className="mx-1 h-5 border-l" />
      {(query.flag === "stale" || query.flag === "unconfirmed") && (
        <Button {...performs(() => confirmStillTrue(memories))}>
          <Check className="size-3.5" /> Still true
        </Button>
      )}
      {inactive.length < memories.length && (
        <Button {...performs(() => retire(memories))}>
          <Archive className="size-3.5" /> Retire
        </Button>
      )}
      {inactive.length > 0 && (
        <Button {...performs(() => restore(inactive))}>
          <ArchiveRestore className="size-3.5" /> Restore
        </Button>
      )}
      <Button variant="quiet" className="text-text" onClick={() => setDialog("categorise")}>
        <Tag className="size-3.5" /> Categorise
      </Button>
      <Button variant="danger" onClick={() => setDialog("erase")}>
        <Trash2 className="size-3.5" /> Erase
      </Button>
      <IconButton label="Clear selection" onClick={finish}>
        <X />
      </IconButton>
      {dialog === "erase" && (
        <EraseMemories memories={memories} onErased={finish} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "categorise" && (
        <Categorise
          poolId={query.pool_id}
          memories={memories}
          onDone={finish}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}

interface CategoriseProps {
  poolId: string;
  memories: Memory[];
  onDone: () => void;
  onClose: () => void;
}

function Categorise({ poolId, memories, onDone, onClose }: CategoriseProps) {
  const [category, setCategory] = useState("");
  return (
    <FormDialog
      title={`Categorise ${countMemories(memories.length)}`}
      description="Choose a category that the pool uses, or type a new one."
      action="Categorise"
      incomplete={!category.trim()}
      submit={() => categorise(memories, category.trim()).then(onDone)}
      onClose={onClose}
    >
      <FacetField field="category" poolId={poolId} value={category} onChange={setCategory} />
    </FormDialog>
  );
}
