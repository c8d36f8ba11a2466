import { TriangleAlert } from "lucide-react";
import type { Conflict, Memory } from "@/api/types";
import { EmptyState } from "@/ui/Placeholders";
import { SidePanel } from "@/ui/SidePanel";
import { closeConflictPanel, useConflicts } from "./conflicts";
import { Provenance } from "./MemoryList";

export function ConflictPanel() {
  const conflicts = useConflicts();
  return (
    <SidePanel
      label="Conflicts"
      heading={
        <>
          <TriangleAlert className="text-error" /> Conflicts
          <span className="font-normal text-muted">{conflicts.length}</span>
        </>
      }
      onClose={closeConflictPanel}
    >
      {conflicts.length === 0 ? (
        <EmptyState title="No open conflicts">The facts in this pool agree.</EmptyState>
      ) : (
        <p className="p-4 text-muted">
          Cortex has kept both sides. While a conflict is open, agents get both facts, dated and
          marked as disputed.
        </p>
      )}
      {conflicts.map((conflict) => (
        <ConflictCard key={conflict.id} conflict={conflict} />
      ))}
    </SidePanel>
  );
}

function ConflictCard({ conflict: { a, b, reason } }: { conflict: Conflict }) {
  return (
    <article className="@container grid gap-3 p-4">
      <div className="grid gap-2 @sm:grid-cols-2">
        <Fact label="A · Older" memory={a} />
        <Fact label="B · Newer" memory={b} />
      </div>
      <div className="border-l-2 border-error pl-3">
        <h3 className="text-sm font-medium text-error">Why they conflict</h3>
        <p>{reason}</p>
      </div>
    </article>
  );
}

function Fact({ label, memory }: { label: string; memory: Memory }) {
  return (
    <div className="rounded-lg border bg-canvas px-3 py-2">
      <h3 className="text-xs font-medium text-muted">{label}</h3>
      <p className="my-1 font-medium whitespace-pre-wrap">{memory.text}</p>
      <Provenance memory={memory} />
    </div>
  );
}
