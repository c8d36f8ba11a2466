import { clsx } from "clsx";
import { Lock, TriangleAlert } from "lucide-react";
import type { Memory } from "@/api/types";
import { formatDate } from "@/ui/format";
import { isPrivate } from "./scopes";

export function MemoryList({ memories }: { memories: Memory[] }) {
  return (
    <ul className="grid grid-cols-1 gap-2 empty:hidden">
      {memories.map((memory) => (
        <li
          key={memory.id}
          className={clsx("rounded-lg px-3 py-2", memory.disputed ? "bg-error/7" : "bg-memory/7")}
        >
          <p className="whitespace-pre-wrap">{memory.text}</p>
          <Provenance memory={memory} />
          {memory.disputed && (
            <p className="mt-1 flex items-center gap-1 text-sm font-medium text-error">
              <TriangleAlert className="size-3" /> Disputed
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Provenance({ memory }: { memory: Memory }) {
  const parts = [
    memory.source.name,
    formatDate(memory.created_at),
    memory.subject && `about ${memory.subject}`,
  ];
  return (
    <p className="mt-0.5 text-xs text-muted">
      {isPrivate(memory) && (
        <>
          <Lock className="inline size-3 align-[-1.5px]" /> Private ·{" "}
        </>
      )}
      {parts.filter(Boolean).join(" · ")}
    </p>
  );
}
