import { useQuery } from "@tanstack/react-query";
import {
  Bot,
  History,
  Hourglass,
  MessagesSquare,
  Plus,
  Repeat,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { ConflictCard } from "@/features/memory/conflicts/ConflictCard";
import { MemoryList } from "@/features/memory/facts/MemoryList";
import { MessageBody } from "@/features/memory/messages/MessageBody";
import { RecalledMessages } from "@/features/memory/messages/RecalledMessages";
import { RecalledPassages } from "@/features/memory/passages/RecalledPassages";
import { refreshMemory } from "@/features/memory/pools/queries";
import { isProposal } from "@/features/memory/pools/scopes";
import { isViewer } from "@/features/workspaces/roles";
import { api } from "@/shared/api/client";
import { byRun } from "@/shared/api/runs";
import type { Execution, RunMemory as Report } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { LearningStatus } from "../results/LearningStatus";
import { memoryOf } from "../state/queries";
import { EmptyNote } from "./ResultPage";
import { describeUndo } from "./undoNotice";

const WRITES = [
  { key: "added", title: "Added", icon: Plus },
  { key: "proposed", title: "Proposed", icon: Hourglass },
  { key: "repeated", title: "Repeated", icon: Repeat },
  { key: "superseded", title: "Superseded", icon: History },
] as const;

/** What a run's agents read, and what the run changed in memory. */
export function RunMemory({ run, ended }: { run: Execution; ended: boolean }) {
  const { data: report, error, refetch } = useQuery(memoryOf(run.id, ended));
  if (error)
    return <Failure title="The run’s memories didn’t load" error={error} retry={refetch} />;
  if (!report) return <Loading />;

  const readers = report.read.filter(
    ({ memories, messages, passages }) => memories.length + messages.length + passages.length > 0,
  );
  return (
    <div className="@container">
      <div className="grid grid-cols-1 items-start gap-x-4 gap-y-6 @3xl:grid-cols-2">
        <Column title="What it read">
          {readers.length === 0 && <EmptyNote>No agent recalled anything.</EmptyNote>}
          {readers.map(({ node_id, name, memories, messages, passages }) => (
            <Group
              key={node_id}
              title={name}
              icon={Bot}
              amount={memories.length + messages.length + passages.length}
            >
              <MemoryList memories={memories} />
              <RecalledPassages passages={passages} />
              <RecalledMessages messages={messages} />
            </Group>
          ))}
        </Column>
        <Learned run={run} ended={ended} report={report} />
      </div>
    </div>
  );
}

function Learned({ run, ended, report }: { run: Execution; ended: boolean; report: Report }) {
  const [asking, setAsking] = useState(false);
  const added = report.added.filter((memory) => !isProposal(memory));
  const lists = { ...report, added, proposed: report.added.filter(isProposal) };
  const writes = WRITES.filter(({ key }) => lists[key].length > 0);
  const saved = writes.length > 0 || report.messages.length > 0;

  async function undo() {
    await api.POST("/api/execution/{execution_id}/undo-memory", { params: byRun(run.id) });
    await refreshMemory();
  }

  return (
    <Column
      title="What it learned"
      action={
        saved &&
        !report.undone &&
        !isViewer(run) && (
          <Button
            disabled={!ended}
            title={ended ? undefined : "The run has to end first"}
            onClick={() => setAsking(true)}
          >
            <Undo2 className="size-3.5" /> Undo what this run learned
          </Button>
        )
      }
    >
      {report.undone && <Notice>{describeUndo(report)}</Notice>}
      <LearningStatus work={report} />
      {!saved && !report.undone && <EmptyNote>This run saved nothing to memory.</EmptyNote>}
      {writes.map(({ key, ...heading }) => (
        <Group key={key} {...heading} amount={lists[key].length}>
          <MemoryList memories={lists[key]} />
        </Group>
      ))}
      {report.disputed.length > 0 && (
        <Group title="Disputed" icon={TriangleAlert} amount={report.disputed.length}>
          <div className="-m-4 divide-y">
            {report.disputed.map((conflict) => (
              <ConflictCard key={conflict.id} conflict={conflict} />
            ))}
          </div>
        </Group>
      )}
      {report.messages.length > 0 && (
        <Group title="Messages stored" icon={MessagesSquare} amount={report.messages.length}>
          <ul className="grid grid-cols-1 gap-2">
            {report.messages.map((message) => (
              <li key={message.id} className="rounded-lg border px-3 py-2">
                <MessageBody message={message} omit="run" />
              </li>
            ))}
          </ul>
        </Group>
      )}
      {asking && (
        <FormDialog
          title="Undo what this run learned?"
          description="Its messages are no longer recalled. Memories that only this run wrote are retired, their conflicts close, and what they superseded comes back. Memories with another source, and people’s edits, stay. Nothing is erased."
          action="Undo"
          submit={undo}
          onClose={() => setAsking(false)}
        />
      )}
    </Column>
  );
}

function Column({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section aria-label={title} tabIndex={-1} className="grid grid-cols-1 gap-3 outline-none">
      <div className="flex min-h-8 flex-wrap items-center justify-between gap-2">
        <h2 className="text-lg font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface GroupProps {
  title: string;
  icon: LucideIcon;
  amount: number;
  children: ReactNode;
}

function Group({ title, icon: Icon, amount, children }: GroupProps) {
  return (
    <div
      role="group"
      aria-label={title}
      className="grid grid-cols-1 gap-3 rounded-xl border bg-card p-4 shadow-card"
    >
      <h3 className="flex items-center gap-2 font-semibold">
        <Icon className="text-muted" /> {title}
        <span className="font-normal text-muted tabular-nums">{amount}</span>
      </h3>
      {children}
    </div>
  );
}
