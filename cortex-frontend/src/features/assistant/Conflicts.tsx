import { History } from "lucide-react";
import { ConflictCard } from "@/features/memory/conflicts/ConflictCard";
import { MemoryLink } from "@/features/memory/facts/MemoryLink";
import type { Conflict, Turn } from "@/shared/api/types";

/** At the thread's end, since one may be found long after the turn that led to it. */
export function OpenConflicts({ turns }: { turns: Turn[] }) {
  const open = turns.flatMap((turn) => turn.conflicts).filter(({ resolution }) => !resolution);
  if (open.length === 0) return null;
  return (
    <section aria-label="Conflicts" className="grid grid-cols-1 gap-2.5">
      <p role="status" className="text-lg">
        Some things that I remember disagree. Choose which to keep.
      </p>
      {open.map((conflict) => (
        <ConflictCard key={conflict.id} conflict={conflict} className="rounded-xl border bg-card" />
      ))}
    </section>
  );
}

/** The facts that gave way, by the person's choice or to a clear update. */
export function Replaced({ conflicts }: { conflicts: Conflict[] }) {
  const sides = conflicts.filter(({ resolution }) => resolution).flatMap(({ a, b }) => [a, b]);
  const ended = new Map(sides.filter(({ status }) => status !== "active").map((it) => [it.id, it]));
  if (ended.size === 0) return null;
  return (
    <ul aria-label="No longer current" className="grid grid-cols-1 gap-0.5 text-sm text-muted">
      {[...ended.values()].map((memory) => (
        <li key={memory.id} className="flex gap-1.5">
          <History className="mt-0.5 size-3.5" />
          <span className="line-clamp-2">
            <span className="font-medium">No longer current:</span>{" "}
            <MemoryLink memory={memory} className="hover:underline" />
          </span>
        </li>
      ))}
    </ul>
  );
}
