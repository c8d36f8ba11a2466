import { useQuery } from "@tanstack/react-query";
import type { Pool } from "@/api/types";
import { poolFacets } from "@/memory/queries";
import { MessageList } from "@/messages/MessageList";
import { useAddress } from "@/shell/address";
import { Button } from "@/ui/Button";
import { EmptyState } from "@/ui/Placeholders";
import { DayControl } from "./DayControl";
import { Filter } from "./FilterControls";
import { NO_FILTERS, toMessageQuery, withoutCounts } from "./filters";
import { ViewFrame } from "./ViewFrame";

export function MessagesView({ pool }: { pool: Pool }) {
  const { params, change } = useAddress();
  const query = toMessageQuery(pool.id, params);
  const subjects = useQuery(poolFacets(pool.id, query.private)).data?.subjects;

  const empty =
    query.subject || query.as_of ? (
      <EmptyState
        title="No matches"
        action={<Button onClick={() => change(NO_FILTERS)}>Clear filters</Button>}
      >
        No message passes these filters.
      </EmptyState>
    ) : (
      <EmptyState title="No messages yet">
        What is said in runs that write here is kept word for word, and can be recalled at once.
      </EmptyState>
    );

  return (
    <ViewFrame
      label="What was said"
      controls={
        <>
          <Filter
            name="subject"
            label="Subject"
            unset="Any subject"
            options={withoutCounts(subjects)}
          />
          <DayControl />
          <p className="text-sm text-muted">Newest first. Underlined sentences lead to facts.</p>
        </>
      }
    >
      <MessageList pool={pool} query={query} empty={<div className="py-16">{empty}</div>} />
    </ViewFrame>
  );
}
