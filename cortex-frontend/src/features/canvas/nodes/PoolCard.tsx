import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { Caveats, type CaveatFields } from "@/features/memory/facts/Caveats";
import { useRun } from "@/features/runs/live/runStore";
import { NodeCard } from "./NodeCard";

/** How many memories a pool's card has room for. */
export const MEMORIES_ON_CARD = 3;

interface PoolCardProps extends ComponentProps<typeof NodeCard> {
  /** Files are held over it. */
  over?: boolean;
  memories: ({ id: string; text: string; disputed?: boolean } & CaveatFields)[];
}

/** How a pool looks, on the canvas and in a replay. */
export function PoolCard({ memories, over, children, ...card }: PoolCardProps) {
  const shared = useRun((run) => run.sharedMemory);
  return (
    <NodeCard
      {...card}
      className={clsx(
        "rounded-2xl",
        over
          ? "border-dashed border-text"
          : shared
            ? "border-memory/70"
            : "border-dashed bg-canvas shadow-none grayscale",
      )}
    >
      {children}
      <ul className="grid grid-cols-1 gap-1.5">
        {memories.map(({ id, text, disputed, ...doubts }) => (
          <li
            key={id}
            className={clsx(
              "relative flex animate-appear items-center gap-1.5 rounded-lg px-2.5 py-1.5",
              disputed ? "bg-error/10" : "bg-memory/8",
              !shared && "text-muted",
            )}
          >
            <span className="flex-1 truncate">{text}</span>
            <Caveats icons memory={doubts} />
          </li>
        ))}
      </ul>
    </NodeCard>
  );
}
