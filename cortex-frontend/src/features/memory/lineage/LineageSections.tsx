import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Bot, FileText, LayoutTemplate, User, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runOf } from "@/shared/api/runs";
import type { Lineage, Memory, Source } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { threadPath } from "@/shared/navigation/paths";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { Section } from "@/shared/ui/SidePanel";
import { ConflictCard } from "../conflicts/ConflictCard";
import { SourceLink } from "../facts/MemoryLink";
import { MemoryList } from "../facts/MemoryList";
import { Quotes } from "../messages/Quotes";
import { lineageOf } from "./queries";

/** Each thread link costs a request. Later writers' threads can be reached through their runs. */
const MOST_THREADS = 5;

const SOURCES: Record<Source["kind"], { icon: LucideIcon; word: string }> = {
  agent: { icon: Bot, word: "Agent" },
  person: { icon: User, word: "Person" },
  file: { icon: FileText, word: "Imported file" },
  example: { icon: LayoutTemplate, word: "Example" },
};

const CHANGES: Record<Lineage["history"][number]["event"], string> = {
  added: "Added",
  edited: "Edited",
  retired: "Retired",
  restored: "Restored",
  superseded: "Superseded",
  folded: "Folded into a memory that says the same",
  merged: "Merged",
  undone: "Undone",
  unsupported: "Retired by the recheck, as its run doesn’t support it",
};

/** Where a memory came from, where it went, and what has happened to it. */
export function LineageSections({ memory }: { memory: Memory }) {
  const pages = useInfiniteQuery(lineageOf(memory.id));
  const lineage = pages.data?.pages[0];
  if (pages.error)
    return <Failure title="Its lineage didn’t load" error={pages.error} retry={pages.refetch} />;
  if (!lineage) return <Loading />;
  const { quotes, sources, history, successor, predecessors, conflicts } = lineage;
  const reads = pages.data?.pages.flatMap((page) => page.reads) ?? [];

  return (
    <>
      {quotes.length > 0 && (
        <Section title="Quoted from">
          <Quotes quotes={quotes} />
        </Section>
      )}
      <Section title="Written by">
        {sources.length === 0 && <p className="text-muted">The runs that wrote it were undone.</p>}
        <ul className="grid grid-cols-1 gap-2 empty:hidden">
          {sources.map((source, index) => (
            <Party
              key={index}
              icon={SOURCES[source.kind].icon}
              note={`${SOURCES[source.kind].word} · ${formatMoment(source.at)}`}
            >
              <SourceLink source={source} />
              {source.execution_id && index < MOST_THREADS && (
                <ThreadLink runId={source.execution_id} />
              )}
            </Party>
          ))}
        </ul>
      </Section>
      <Section title="Read by">
        {reads.length === 0 && <p className="text-muted">No run has recalled it yet.</p>}
        <ul className="grid max-h-72 grid-cols-1 gap-2 overflow-y-auto empty:hidden">
          {reads.map((read, index) => (
            <Party
              key={index}
              icon={Bot}
              note={[
                read.canvas_name,
                read.subject && `about ${read.subject}`,
                formatMoment(read.at),
                read.version < memory.version && "an earlier wording",
              ]
                .filter(Boolean)
                .join(" · ")}
            >
              {read.node_id ? <SourceLink source={read} /> : read.name}
            </Party>
          ))}
        </ul>
        <ShowMore of={pages} />
      </Section>
      {successor && (
        <Section title="Replaced by">
          <MemoryList memories={[successor]} />
        </Section>
      )}
      {predecessors.length > 0 && (
        <Section title="Replaces">
          <MemoryList memories={predecessors} />
        </Section>
      )}
      {conflicts.length > 0 && (
        <Section title="Conflicts">
          <div className="-m-4 divide-y">
            {conflicts.map((conflict) => (
              <ConflictCard key={conflict.id} conflict={conflict} />
            ))}
          </div>
        </Section>
      )}
      <History changes={history} />
    </>
  );
}

function Party({
  icon: Icon,
  note,
  children,
}: {
  icon: LucideIcon;
  note: string;
  children: ReactNode;
}) {
  return (
    <li className="flex items-center gap-2.5">
      <span className="grid size-7 shrink-0 place-items-center rounded-lg bg-wash text-muted">
        <Icon />
      </span>
      <div className="min-w-0">
        <p className="font-medium">{children}</p>
        <p className="text-xs text-muted">{note}</p>
      </div>
    </li>
  );
}

function History({ changes }: { changes: Lineage["history"] }) {
  // With one wording there is nothing to compare, and it is at the top of the panel already.
  const reworded = changes.some(({ event }) => event === "edited");
  return (
    <Section title="History">
      <ol className="ml-1">
        {changes.toReversed().map(({ event, at, by, text, execution_id }, index) => (
          <li
            key={index}
            className="relative pb-3 pl-4 before:absolute before:top-2.5 before:left-0 before:h-full before:border-l before:border-line last:pb-0 last:before:hidden"
          >
            <span className="absolute top-1.5 -left-[3px] size-[7px] rounded-full bg-edge" />
            <p>
              <span className="font-medium">{CHANGES[event]}</span>
              {by && ` by ${by}`}
              {execution_id && (
                <>
                  {" "}
                  · <SourceLink source={{ name: "its run", execution_id }} />
                </>
              )}
            </p>
            <p className="text-xs text-muted">{formatMoment(at)}</p>
            {reworded && text && (
              <p className="mt-1 rounded-lg bg-wash px-2.5 py-1.5 whitespace-pre-wrap">{text}</p>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

/** Continues a line with the way to a run's thread, if the run was the assistant's. */
function ThreadLink({ runId }: { runId: string }) {
  const threadId = useQuery({ ...runOf(runId), staleTime: Infinity }).data?.thread_id;
  if (!threadId) return null;
  return (
    <span className="font-normal text-muted">
      {" · "}
      <Link href={threadPath(threadId)} className="text-link">
        Open the thread
      </Link>
    </span>
  );
}
