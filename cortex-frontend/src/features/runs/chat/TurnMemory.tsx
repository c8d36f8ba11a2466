import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { MemoryList } from "@/features/memory/facts/MemoryList";
import { hasPendingWork } from "@/features/memory/pools/pendingWork";
import type { Execution, RunMemory } from "@/shared/api/types";
import { runPath } from "@/shared/navigation/paths";
import { Loaded } from "@/shared/ui/Loaded";
import { LearningStatus } from "../results/LearningStatus";
import { RecalledList } from "../results/RecalledList";
import { withLateLearning } from "../state/lateEvents";
import { memoryOf } from "../state/queries";

/** One line under a reply, which opens to what its run recalled and learned. */
export function TurnMemory({ run }: { run: Execution }) {
  const [open, setOpen] = useState(false);
  const report = useQuery({
    ...memoryOf(run.id, run.summary !== null),
    enabled: open || (run.summary !== null && hasPendingWork(run.summary)),
  });
  const summary = run.summary && withLateLearning(run.summary, report.data);

  // The log keeps to its end, so a long list would push its own heading out of view.
  const toggle = useRef<HTMLButtonElement>(null);
  const shown = open && report.data !== undefined;
  useLayoutEffect(() => {
    if (shown) toggle.current?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  return (
    <>
      <div className="flex items-center justify-between gap-3 text-sm text-muted">
        <button
          ref={toggle}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-6 scroll-mt-12 items-center gap-1 rounded text-left text-memory hover:underline"
        >
          <ChevronRight className={clsx("-ml-0.5 size-3.5", open && "rotate-90")} />
          {summary && `${summary.memories_read} recalled · `}
          {!summary || summary.learning_pending > 0
            ? "Still learning…"
            : `${summary.memories_written} learned`}
        </button>
        <Link href={runPath(run.id)} className="text-link shrink-0">
          Transcript
        </Link>
      </div>
      {open && (
        <Loaded what="The run’s memories" query={report}>
          {(report) => <Memories runId={run.id} report={report} />}
        </Loaded>
      )}
    </>
  );
}

/** Several agents often recall the same thing. */
const distinct = <Item extends { id: string }>(items: Item[]) => [
  ...new Map(items.map((item) => [item.id, item])).values(),
];

function Memories({ runId, report }: { runId: string; report: RunMemory }) {
  const memories = distinct(report.read.flatMap((agent) => agent.memories));
  const messages = distinct(report.read.flatMap((agent) => agent.messages));
  const passages = distinct(report.read.flatMap((agent) => agent.passages));
  return (
    <div className="grid grid-cols-1 gap-3 border-l-2 border-memory/30 pl-3">
      <Part title="Recalled" empty={memories.length + messages.length + passages.length === 0}>
        <RecalledList memories={memories} messages={messages} passages={passages} runId={runId} />
      </Part>
      <Part title="Learned" empty={report.added.length === 0 && !hasPendingWork(report)}>
        <MemoryList memories={report.added} />
        <LearningStatus work={report} />
      </Part>
    </div>
  );
}

function Part({ title, empty, children }: { title: string; empty: boolean; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className="grid grid-cols-1 gap-1.5">
      <h3 className="text-sm font-medium">{title}</h3>
      {empty ? <p className="text-muted">Nothing.</p> : children}
    </div>
  );
}
