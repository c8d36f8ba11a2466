import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { BY_CURSOR } from "@/shared/api/client";
import type { Memory, MemoryQuery, Pool } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { LoadedItems } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { MemoryList } from "../facts/MemoryList";
import { DayControl, describeDay } from "../filters/DayControl";
import { chosenDay, toMessageQuery } from "../filters/filters";
import { ViewFrame } from "../filters/ViewFrame";
import { MessageList } from "../messages/MessageList";
import { listMemories, poolKey } from "../pools/queries";
import { FactTimeline } from "./FactTimeline";

const PAGE_SIZE = 20;
const CARD = "rounded-xl border bg-card p-4 shadow-card";

/** All that a pool holds about one subject. */
export function SubjectView({ pool, subject }: { pool: Pool; subject: string }) {
  const { params } = useAddress();
  const day = chosenDay(params);
  const about = { pool_id: pool.id, private: params.private || undefined, subject };

  return (
    <ViewFrame
      label="Subject page"
      controls={
        <>
          <h2 title={subject} className="min-w-0 flex-1 truncate text-lg font-semibold">
            <bdi>{subject}</bdi>
          </h2>
          <DayControl />
        </>
      }
    >
      <div className="grid grid-cols-1 items-start gap-x-4 gap-y-5 @2xl:grid-cols-2">
        <div className="grid grid-cols-1 gap-5">
          <Part title={day ? describeDay(day) : "Current facts"}>
            <Facts
              query={{ ...about, ...(day && { [day.sense]: day.end }) }}
              none={day ? "No facts on that day." : "No current facts."}
            >
              {(facts) => <MemoryList omitSubject memories={facts} />}
            </Facts>
          </Part>
          <Part title="Timeline">
            <Facts query={{ ...about, status: "any" }} none="No facts so far.">
              {(facts) => <FactTimeline facts={facts} chosen={day?.end} />}
            </Facts>
          </Part>
        </div>
        <Part title={day ? `What they had said by ${formatDate(day.end)}` : "What they said"}>
          <MessageList
            pool={pool}
            query={toMessageQuery(pool.id, params)}
            empty={<p className={`${CARD} text-muted`}>No messages.</p>}
          />
        </Part>
      </div>
    </ViewFrame>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} tabIndex={-1} className="grid grid-cols-1 gap-2 outline-none">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </section>
  );
}

interface FactsProps {
  query: MemoryQuery;
  none: string;
  children: (facts: Memory[]) => ReactNode;
}

function Facts({ query, none, children }: FactsProps) {
  const pages = useInfiniteQuery({
    queryKey: poolKey(query.pool_id, "about", query),
    queryFn: ({ pageParam: cursor }) => listMemories({ ...query, limit: PAGE_SIZE, cursor }),
    ...BY_CURSOR,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className={CARD}>
        <LoadedItems what="The facts" query={pages}>
          {(facts) => (facts.length > 0 ? children(facts) : <p className="text-muted">{none}</p>)}
        </LoadedItems>
      </div>
      <ShowMore of={pages} />
    </>
  );
}
