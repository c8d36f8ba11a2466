import { createContext, use, type ReactNode } from "react";
import { Link } from "wouter";
import type { Memory, Source } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { runPath } from "@/shared/navigation/paths";
import { isProposal, pathInPool, type MemoryLocation } from "../pools/scopes";

/** True on a page that shows the lineage of the `memory` in its address. */
export const ShowsLineage = createContext(false);

interface MemoryLinkProps {
  memory: Memory;
  className?: string;
  children?: ReactNode;
}

/** Leads to a memory's lineage: on this page if it can show one, or else on the dashboard. */
export function MemoryLink({ memory, className, children }: MemoryLinkProps) {
  const { hrefWith } = useAddress();
  const opened = { memory: memory.id };
  if (!memory.text) return <span className="text-muted italic">This memory was erased.</span>;
  if (isProposal(memory))
    return <span className="whitespace-pre-wrap">{children ?? memory.text}</span>;
  return (
    <Link
      href={use(ShowsLineage) ? hrefWith(opened) : pathInPool(memory, opened)}
      className={className}
    >
      {children ?? memory.text}
    </Link>
  );
}

/** The subject of a fact or a message, which leads to its page once it is in a real pool. */
export function SubjectLink({ of: kept }: { of: MemoryLocation & Pick<Memory, "subject"> }) {
  const { params } = useAddress();
  const { subject } = kept;
  if (!subject || isProposal(kept)) return subject;
  const { as_of, known_at } = params;
  return (
    <Link
      href={pathInPool(kept, { view: "subject", subject, as_of, known_at })}
      title="Open this subject’s page"
      className="text-link relative"
    >
      {subject}
    </Link>
  );
}

/** A writer's or reader's name, which leads to its run if it has one. */
export function SourceLink({ source }: { source: Pick<Source, "name" | "execution_id"> }) {
  if (!source.execution_id) return source.name;
  return (
    <Link href={runPath(source.execution_id)} title="Open this run" className="text-link relative">
      {source.name}
    </Link>
  );
}
