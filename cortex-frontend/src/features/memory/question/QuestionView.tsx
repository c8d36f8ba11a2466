import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Filter } from "@/shared/ui/FilterControls";
import { Loaded } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { DayControl } from "../filters/DayControl";
import { toQuery, withoutCounts } from "../filters/filters";
import { ViewFrame } from "../filters/ViewFrame";
import { poolFacets, poolKey } from "../pools/queries";
import { RecalledItems } from "./RecalledItems";

/** How an agent recalls unless it is told otherwise. */
const AS_AN_AGENT = { limit: 8, tokens: 1_200, background: true };

/** Shows what an agent would be given for a question, and why. */
export function QuestionView({ pool }: { pool: Pool }) {
  const { params, change } = useAddress();
  const { subject, as_of } = toQuery(pool.id, params);
  const question = params.question?.trim() ?? "";
  const subjects = useQuery(poolFacets(pool.id)).data?.subjects;
  const body = { pool_id: pool.id, query: question, subject, as_of, ...AS_AN_AGENT };
  const recall = useQuery({
    queryKey: poolKey(pool.id, "recall", body),
    queryFn: question ? () => unwrap(api.POST("/api/memory/recall", { body })) : skipToken,
  });
  const reach = subject
    ? "It sees this subject’s facts, messages and documents, and the general ones."
    : "With no subject, it sees only general facts, messages and documents.";

  return (
    <ViewFrame
      label="Try a question"
      controls={
        <>
          <QuestionBox
            asked={question}
            onAsk={(typed) => (typed === question ? recall.refetch() : change({ question: typed }))}
          />
          <Filter
            name="subject"
            label="Subject"
            unset="No subject"
            options={withoutCounts(subjects)}
          />
          <DayControl heldOnly />
        </>
      }
    >
      {question ? (
        <Loaded what="The answer" query={recall}>
          {({ items }) =>
            items.length > 0 ? (
              <>
                <p role="status" className="text-muted">
                  An agent would be given {items.length === 1 ? "this" : "these, in this order"}.{" "}
                  {reach}
                </p>
                <RecalledItems items={items} poolId={pool.id} />
              </>
            ) : (
              <div role="status" className="py-16">
                <EmptyState title="Nothing relevant was found">
                  An agent would be given nothing from this pool. {reach}
                </EmptyState>
              </div>
            )
          }
        </Loaded>
      ) : (
        <div className="py-16">
          <EmptyState title="See what an agent would be given">
            Ask as a user would. You get what an agent recalls by default, up to {AS_AN_AGENT.limit}{" "}
            matches in {AS_AN_AGENT.tokens.toLocaleString()} tokens, and why.
          </EmptyState>
        </div>
      )}
    </ViewFrame>
  );
}

function QuestionBox({ asked, onAsk }: { asked: string; onAsk: (question: string) => void }) {
  const [draft, setDraft] = useState({ asked, typed: asked });
  if (draft.asked !== asked) setDraft({ asked, typed: asked });
  const typed = draft.typed.trim();

  return (
    <form
      className="flex max-w-160 flex-1 basis-72 gap-2 @max-2xl:max-w-none @max-2xl:basis-full"
      onSubmit={(event) => {
        event.preventDefault();
        onAsk(typed);
      }}
    >
      <input
        aria-label="Question"
        placeholder="What might someone ask?"
        maxLength={1000}
        className="control h-8 min-w-0"
        value={draft.typed}
        onChange={({ target }) => setDraft({ asked, typed: target.value })}
      />
      <Button type="submit" variant="primary" disabled={!typed}>
        Ask
      </Button>
    </form>
  );
}
