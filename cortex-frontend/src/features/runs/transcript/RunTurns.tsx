import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { runPath } from "@/shared/navigation/paths";
import { Tag } from "@/shared/ui/Tag";
import { EarlierTurns } from "../results/EarlierTurns";
import { turnsOf } from "../state/turns";

/** Links to the other turns of a run's conversation. */
export function RunTurns({ runId, conversationKey }: { runId: string; conversationKey: string }) {
  const turns = useInfiniteQuery(turnsOf({ conversation_key: conversationKey }));
  if (!turns.data || turns.data.length < 2) return null;
  return (
    <nav aria-label="Turns" className="rounded-xl border bg-card shadow-card">
      <h2 className="flex h-10 items-center px-4 text-sm font-medium text-muted">Conversation</h2>
      <div className="relative grid max-h-44 grid-cols-1 overflow-y-auto px-2 pb-2">
        <EarlierTurns of={turns} />
        {turns.data.map(({ id, turn, input_preview, retry_of }) => (
          <Link
            key={id}
            ref={id === runId ? centreInList : undefined}
            href={runPath(id)}
            aria-current={id === runId ? "page" : undefined}
            className="menu-item aria-[current]:bg-wash aria-[current]:font-medium"
          >
            <span className="min-w-14 shrink-0 text-muted tabular-nums">Turn {turn}</span>{" "}
            <span className="truncate">{input_preview || "No input"}</span>
            {retry_of && <Tag>Retry</Tag>}
          </Link>
        ))}
      </div>
    </nav>
  );
}

// Not `scrollIntoView`, which would move the page too.
function centreInList(link: HTMLElement | null) {
  const list = link?.parentElement;
  if (list) list.scrollTop = link.offsetTop - (list.clientHeight - link.clientHeight) / 2;
}
