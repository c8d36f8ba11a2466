import { clsx } from "clsx";
import { MemoryLink } from "@/features/memory/facts/MemoryLink";
import { nameAt } from "@/features/runs/state/stepPaths";
import { EmptyNote } from "@/features/runs/transcript/ResultPage";
import type { Comparison, Influence, Setup } from "@/shared/api/types";
import { countMemories } from "@/shared/format/format";
import { MarkedText } from "./MarkedText";

const READERS_NAMED = 3;

interface InfluencesProps {
  comparison: Comparison;
  setup: Setup;
  /** Called with the memory that is under the pointer or has the focus. */
  onPoint: (id?: string) => void;
}

export function Influences({
  comparison: { influences, with_memory: run },
  setup,
  onPoint,
}: InfluencesProps) {
  const traced = influences.filter(({ evidence }) => evidence.length > 0);
  const others = influences.filter(({ evidence }) => evidence.length === 0);

  const list = (influences: Influence[]) => (
    <ul className="grid grid-cols-1 gap-2 empty:hidden @3xl:grid-cols-2 @3xl:gap-x-4">
      {influences.map(({ memory, evidence, paths }) => {
        const text = <MarkedText text={memory.text} other={memory.text} evidence={evidence} />;
        const scratch = memory.pool_id === run.id;
        const readers = paths.slice(0, READERS_NAMED).map((path) => nameAt(setup, path));
        const point = () => onPoint(evidence.length > 0 ? memory.id : undefined);
        return (
          <li
            key={memory.id}
            onPointerEnter={point}
            onPointerLeave={() => onPoint()}
            onFocus={point}
            onBlur={() => onPoint()}
            className={clsx(
              "rounded-xl border bg-card px-4 py-3 hover:border-memory",
              scratch && "border-dashed",
            )}
          >
            {scratch ? (
              text
            ) : (
              <MemoryLink memory={memory} className="rounded-xs hover:underline">
                {text}
              </MemoryLink>
            )}
            <p className="mt-1 text-sm text-muted">
              {scratch && `Left by ${memory.source.name} during this comparison · `}
              Read by {readers.join(", ")}
              {paths.length > READERS_NAMED && ` and ${paths.length - READERS_NAMED} more`}
            </p>
          </li>
        );
      })}
    </ul>
  );

  return (
    <section aria-label="Memories behind the difference" className="grid grid-cols-1 gap-3">
      <div>
        <h2 className="text-lg font-semibold">Memories behind the difference</h2>
        <p className="text-muted">
          The marked words of each appear only in the answer with shared memory. At a temperature
          above 0, two runs also differ by chance.
        </p>
      </div>
      {traced.length === 0 && (
        <EmptyNote>
          {others.length > 0
            ? "Memories were recalled, but none of their words set the answers apart."
            : run.summary?.memories_read
              ? "No facts were recalled, only messages or passages. The transcript shows which."
              : "No agent recalled anything from a pool, so shared memory made no difference here."}
        </EmptyNote>
      )}
      {list(traced)}
      {others.length > 0 && (
        <details open={traced.length === 0}>
          <summary className="mb-2 w-fit rounded text-muted hover:text-text">
            {countMemories(others.length)} recalled without a trace in the answer
          </summary>
          {list(others)}
        </details>
      )}
    </section>
  );
}
