import { useQuery } from "@tanstack/react-query";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Filter } from "@/shared/ui/FilterControls";
import { EmptyState } from "@/shared/ui/Placeholders";
import { DayControl } from "../filters/DayControl";
import { NO_FILTERS, toMessageQuery, withoutCounts } from "../filters/filters";
import { ViewFrame } from "../filters/ViewFrame";
import { poolFacets } from "../pools/queries";
import { MessageList } from "./MessageList";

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
