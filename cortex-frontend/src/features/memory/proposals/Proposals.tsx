import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Check, Lock, X } from "lucide-react";
import { useState } from "react";
import { hasRole, mayEdit } from "@/features/workspaces/roles";
import type { Pool, Proposal } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Checkbox } from "@/shared/ui/Checkbox";
import { LoadedItems } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { Switch } from "@/shared/ui/Switch";
import { Tag } from "@/shared/ui/Tag";
import { toastFailure } from "@/shared/ui/toasts";
import { choiceProps } from "@/shared/ui/useAction";
import { Caveats } from "../facts/Caveats";
import { Provenance } from "../facts/MemoryList";
import { Quotes } from "../messages/Quotes";
import { usePoolSwitch } from "../pools/queries";
import { proposalsFor, review, type Review } from "./queries";

/** The facts that wait to enter an org's pool. */
export default function Proposals({ pool }: { pool: Pool }) {
  const waiting = useInfiniteQuery(proposalsFor(pool.id));
  return (
    <section
      aria-label="Proposals"
      tabIndex={-1}
      className="relative flex-1 overflow-y-auto bg-canvas outline-none max-sm:flex-[1_0_auto]"
    >
      <div className="grid max-w-300 grid-cols-1 gap-3 px-6 py-4">
        <ReviewSwitch pool={pool} />
        <LoadedItems what="The proposals" query={waiting}>
          {(proposals) => <List pool={pool} proposals={proposals} />}
        </LoadedItems>
        <ShowMore of={waiting} />
      </div>
    </section>
  );
}

function ReviewSwitch({ pool }: { pool: Pool }) {
  const setting = usePoolSwitch(pool, "review");
  const admin = hasRole(pool, "admin");
  return (
    <div className="rounded-xl border bg-card px-4 py-3 shadow-card">
      <Switch
        label="Review what agents write"
        hint={`Their facts wait here, and no other run recalls them until an editor accepts them.${admin ? "" : " Only an admin can change this."}`}
        disabled={!admin}
        {...setting}
      />
    </div>
  );
}

function List({ pool, proposals }: { pool: Pool; proposals: Proposal[] }) {
  const [marked, setMarked] = useState<string[]>([]);
  const all = proposals.map(({ memory_id }) => memory_id);
  const chosen = all.filter((id) => marked.includes(id));
  const decides = mayEdit(pool);

  if (all.length === 0) {
    return (
      <div className="py-16">
        <EmptyState title="No proposals">
          {pool.review
            ? "What agents learn from now on waits here."
            : "With review off, only facts from your private runs wait here."}
        </EmptyState>
      </div>
    );
  }
  return (
    <div className="rounded-xl border bg-card shadow-card">
      {decides && (
        <div
          role="group"
          aria-label="Selection"
          className="sticky top-0 z-10 flex h-12 items-center gap-2 rounded-t-xl border-b bg-card px-3"
        >
          <Checkbox
            label="Select all"
            checked={chosen.length === all.length}
            partly={chosen.length > 0 && chosen.length < all.length}
            onChange={({ target }) => setMarked(target.checked ? all : [])}
          />
          <p className="flex-1 text-muted tabular-nums">
            {chosen.length > 0 ? `${chosen.length.toLocaleString()} selected` : "Select all"}
          </p>
          {chosen.length > 0 && <Verdicts bulk poolId={pool.id} ids={chosen} />}
        </div>
      )}
      <ul className="divide-y">
        {proposals.map(({ memory_id: id, memory, quotes, private: own }) => (
          <li key={id} className="flex flex-wrap items-start gap-2 p-3">
            {decides && (
              <Checkbox
                label={`Select: ${memory.text}`}
                checked={chosen.includes(id)}
                onChange={({ target }) =>
                  setMarked(target.checked ? [...chosen, id] : chosen.filter((one) => one !== id))
                }
              />
            )}
            <div className="min-w-0 flex-1 basis-56 pt-0.5">
              <p className="font-medium whitespace-pre-wrap">{memory.text}</p>
              <div className="mt-0.5 flex flex-wrap items-center gap-x-2">
                <Provenance memory={memory} />
                <Caveats memory={memory} />
                {own && <Tag icon={Lock}>From your private run: accepting shows it to the org</Tag>}
              </div>
              {quotes.length > 0 && (
                <div className="mt-2 grid grid-cols-1 gap-2">
                  <Quotes all quotes={quotes} />
                  <p className="text-xs text-muted">
                    Accepting lets the highlighted sentences into the pool too, and only those.
                  </p>
                </div>
              )}
            </div>
            {decides && (
              <div className="ml-auto flex gap-2">
                <Verdicts poolId={pool.id} ids={[id]} />
              </div>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Verdicts({ poolId, ids, bulk }: { poolId: string; ids: string[]; bulk?: boolean }) {
  const deciding = useMutation({
    mutationFn: (decision: Review["decision"]) => review(poolId, { ids, decision }),
    onError: toastFailure("That wasn’t decided"),
  });

  const amount = bulk && ids.length.toLocaleString();
  return (
    <>
      <Button variant="danger" {...choiceProps(deciding, "reject")}>
        <X /> Reject {amount}
      </Button>
      <Button variant={bulk ? "primary" : "secondary"} {...choiceProps(deciding, "accept")}>
        <Check /> Accept {amount}
      </Button>
    </>
  );
}
