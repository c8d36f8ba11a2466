import { MemoryList } from "@/features/memory/facts/MemoryList";
import { RecalledMessages } from "@/features/memory/messages/RecalledMessages";
import { RecalledPassages } from "@/features/memory/passages/RecalledPassages";
import type { Memory, Passage, Said } from "@/shared/api/types";

interface RecalledListProps {
  memories: Memory[];
  messages: Said[];
  passages: Passage[];
  runId: string;
}

/** A comparison's scratch pool has its run's id. What is in it has no lineage to lead to. */
export function RecalledList({ memories, messages, passages, runId }: RecalledListProps) {
  return (
    <div className="grid grid-cols-1 gap-2">
      <MemoryList memories={memories.filter(({ pool_id }) => pool_id !== runId)} />
      {memories
        .filter(({ pool_id }) => pool_id === runId)
        .map(({ id, text, source }) => (
          <div key={id} className="rounded-lg border border-dashed border-memory/50 px-3 py-2">
            <p className="whitespace-pre-wrap">{text}</p>
            <p className="mt-0.5 text-xs text-muted">
              Left by {source.name} during the comparison, and not in your pool
            </p>
          </div>
        ))}
      <RecalledPassages passages={passages} />
      <RecalledMessages messages={messages} />
    </div>
  );
}
