import { useInfiniteQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Memory } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { isActive } from "../facts/actions";
import { Caveats } from "../facts/Caveats";
import { MemoryLink } from "../facts/MemoryLink";
import { lineageOf } from "../lineage/queries";

const began = (fact: Memory) => Date.parse(fact.valid_from);

/** When each fact began and how it ended, latest first, with the `chosen` moment among them. */
export function FactTimeline({ facts, chosen }: { facts: Memory[]; chosen?: string }) {
  const ordered = facts.toSorted((a, b) => began(b) - began(a));
  const isLater = (fact: Memory) => chosen !== undefined && began(fact) > Date.parse(chosen);
  const entry = (fact: Memory) => <Entry key={fact.id} fact={fact} later={isLater(fact)} />;

  return (
    <ol className="ml-1">
      {ordered.filter(isLater).map(entry)}
      {chosen && (
        <Stop dot="bg-text">
          <p className="flex items-center gap-2 text-xs leading-5 font-semibold after:flex-1 after:border-t after:border-dashed after:border-edge">
            {formatDate(chosen)}, the chosen day
          </p>
        </Stop>
      )}
      {ordered.filter((fact) => !isLater(fact)).map(entry)}
    </ol>
  );
}

function Stop({ dot, children }: { dot: string; children: ReactNode }) {
  return (
    <li className="relative pb-3 pl-4 before:absolute before:top-2.5 before:left-0 before:h-full before:border-l before:border-line last:pb-0 last:before:hidden">
      <span className={clsx("absolute top-1.5 -left-[3px] size-[7px] rounded-full", dot)} />
      {children}
    </li>
  );
}

function Entry({ fact, later }: { fact: Memory; later: boolean }) {
  return (
    <Stop dot={isActive(fact) && !later ? "bg-memory" : "bg-edge"}>
      <div className="flex flex-wrap items-center gap-x-3">
        <p className="text-xs leading-5 text-muted">Began {formatDate(fact.valid_from)}</p>
        <Caveats memory={fact} />
      </div>
      <MemoryLink
        memory={fact}
        className={clsx("rounded-xs whitespace-pre-wrap hover:underline", later && "text-muted")}
      />
      {!isActive(fact) && <Ending fact={fact} />}
    </Stop>
  );
}

/** Only a fact's lineage names what replaced it, so each ended one costs a request. */
function Ending({ fact }: { fact: Memory }) {
  const lineage = useInfiniteQuery(lineageOf(fact.id)).data?.pages[0];
  const at = fact.valid_to ?? lineage?.history.findLast(({ event }) => event !== "edited")?.at;
  const verb = fact.valid_to ? "Ended" : fact.status === "retired" ? "Retired" : "Superseded";
  return (
    <p className="text-xs leading-5 text-muted">
      {verb} {at && formatDate(at)}
      {lineage?.successor && (
        <>
          , replaced by <MemoryLink memory={lineage.successor} className="text-link" />
        </>
      )}
    </p>
  );
}
