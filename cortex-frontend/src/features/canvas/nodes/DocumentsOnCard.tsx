import { useInfiniteQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { poolDocuments } from "@/features/memory/documents/queries";
import { MEMORIES_ON_CARD } from "./PoolCard";

/** Fills the room on a pool's card that its memories leave. */
export function DocumentsOnCard({ poolId, memories }: { poolId: string; memories: number }) {
  const documents = useInfiniteQuery(poolDocuments(poolId)).data?.pages[0]?.items ?? [];
  return (
    <ul className="mb-1.5 grid grid-cols-1 gap-1.5">
      {documents.slice(0, MEMORIES_ON_CARD - memories).map(({ id, name, subject }) => (
        <li key={id} className="flex h-8 items-center gap-1.5 rounded-lg border px-2.5">
          <FileText className="size-3.5 text-memory" /> <span className="truncate">{name}</span>
          {subject && (
            <span className="ml-auto max-w-1/2 shrink-0 truncate text-muted">About {subject}</span>
          )}
        </li>
      ))}
    </ul>
  );
}
