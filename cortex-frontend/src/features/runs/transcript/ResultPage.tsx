import type { UseQueryResult } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { ShowsLineage } from "@/features/memory/facts/MemoryLink";
import { MemoryPanel } from "@/features/memory/lineage/MemoryPanel";
import { isMissing } from "@/shared/api/client";
import { ButtonLink } from "@/shared/ui/Button";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";

interface ResultPageProps<Data> {
  title: string;
  /** What is missing or didn't load. */
  noun: string;
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** The frame of a page about one run, comparison or batch. */
export function ResultPage<Data>({ title, noun, query, children }: ResultPageProps<Data>) {
  const { data, error, refetch } = query;
  return (
    <ShowsLineage value>
      <title>{`${title} · Cortex`}</title>
      <main className="relative flex min-h-0 flex-1">
        <div tabIndex={-1} className="relative flex min-w-0 flex-1 flex-col outline-none">
          {(!data || isMissing(error)) && <h1 className="sr-only">{title}</h1>}
          {isMissing(error) ? (
            <EmptyState
              title={`No such ${noun}`}
              action={<ButtonLink href="/transcripts">See all transcripts</ButtonLink>}
            >
              It was deleted with its canvas or its subject, or it belongs to someone else.
            </EmptyState>
          ) : data ? (
            children(data)
          ) : error ? (
            <Failure title={`This ${noun} didn’t load`} error={error} retry={refetch} />
          ) : (
            <Loading />
          )}
        </div>
        <MemoryPanel />
      </main>
    </ShowsLineage>
  );
}

export function ResultSheet({ children }: { children: ReactNode }) {
  return (
    <div className="@container relative flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-300 grid-cols-1 gap-6 p-6">{children}</div>
    </div>
  );
}

interface HeadingProps {
  back: { href: string; name: string };
  title: string;
  facts: ReactNode;
  /** The actions. */
  children?: ReactNode;
}

export function ResultHeading({ back, title, facts, children }: HeadingProps) {
  return (
    <div className="grid grid-cols-1 gap-1">
      <Link
        href={back.href}
        className="flex items-center gap-1 justify-self-start rounded font-medium text-muted hover:text-text"
      >
        <ArrowLeft className="size-3.5" /> {back.name}
      </Link>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto text-2xl font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
      <div className="flex flex-wrap items-center gap-x-3.5 text-sm text-muted">{facts}</div>
    </div>
  );
}

export function EmptyNote({ children }: { children: string }) {
  return <p className="rounded-xl border border-dashed p-6 text-center text-muted">{children}</p>;
}
