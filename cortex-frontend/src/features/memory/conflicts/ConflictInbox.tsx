import { useInfiniteQuery } from "@tanstack/react-query";
import { isViewer } from "@/features/workspaces/roles";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { Segmented } from "@/shared/ui/Segmented";
import { ShowMore } from "@/shared/ui/ShowMore";
import { Switch } from "@/shared/ui/Switch";
import { poolKey, usePoolSwitch } from "../pools/queries";
import { ConflictCard } from "./ConflictCard";
import { WHILE_OPEN } from "./decisions";

const PAGE_SIZE = 20;
const BOXES = {
  open: {
    note: WHILE_OPEN,
    emptyTitle: "No open conflicts",
    empty: "When two facts in this pool disagree, they wait here for you to decide.",
  },
  resolved: {
    note: "What people decided, and where a newer fact took over by itself.",
    emptyTitle: "Nothing resolved yet",
    empty: "Decisions and automatic updates are listed here, each with Undo.",
  },
};

/** A pool's conflicts, those in its agents' private memories included. */
export function ConflictInbox({ pool }: { pool: Pool }) {
  const { params, change } = useAddress();
  const status = params.box === "resolved" ? "resolved" : "open";
  const pages = useInfiniteQuery({
    queryKey: poolKey(pool.id, "inbox", status),
    queryFn: ({ pageParam: cursor }) => {
      const query = { pool_id: pool.id, status, limit: PAGE_SIZE, cursor } as const;
      return unwrap(api.GET("/api/conflicts", { params: { query } }));
    },
    ...BY_CURSOR,
  });
  const conflicts = pages.data?.pages.flatMap((page) => page.items);
  const box = BOXES[status];

  return (
    <section
      aria-label="Conflict inbox"
      tabIndex={-1}
      className="relative flex-1 overflow-y-auto bg-canvas outline-none max-sm:flex-[1_0_auto]"
    >
      <div className="grid max-w-300 grid-cols-1 gap-3 px-6 py-4">
        <div className="flex flex-wrap items-center justify-between gap-x-8 gap-y-3">
          <Segmented
            label="Conflicts to show"
            options={["open", "resolved"]}
            value={status}
            onChange={(chosen) => change({ box: chosen === "open" ? null : chosen })}
          />
          <NewestWins pool={pool} />
        </div>
        {pages.isPending && <Loading />}
        {pages.error && (
          <Failure title="Conflicts didn’t load" error={pages.error} retry={pages.refetch} />
        )}
        {conflicts?.length === 0 && (
          <div className="py-16">
            <EmptyState title={box.emptyTitle}>{box.empty}</EmptyState>
          </div>
        )}
        {conflicts?.[0] && <p className="text-muted">{box.note}</p>}
        {conflicts?.map((conflict) => (
          <ConflictCard
            key={conflict.id}
            conflict={conflict}
            className="rounded-xl border bg-card shadow-card"
          />
        ))}
        <ShowMore of={pages} />
      </div>
    </section>
  );
}

function NewestWins({ pool }: { pool: Pool }) {
  const setting = usePoolSwitch(pool, "newest_wins");
  return (
    <div className="flex items-center gap-3">
      <p className="text-sm text-muted">Settle new conflicts by date, without asking</p>
      <Switch label="Newest wins" disabled={isViewer(pool)} {...setting} />
    </div>
  );
}
