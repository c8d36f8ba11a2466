import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { describeApproval } from "@/features/approvals/approvalText";
import { nameOf } from "@/features/drawing/graph/kinds";
import { MemoryList } from "@/features/memory/facts/MemoryList";
import { RecalledMessages } from "@/features/memory/messages/RecalledMessages";
import { Citations, citedAmong } from "@/features/memory/passages/Citations";
import { RecalledPassages } from "@/features/memory/passages/RecalledPassages";
import { describeChoice } from "@/features/provider/choices";
import { isTrial, statusAt, useRun } from "@/features/runs/live/runStore";
import { useNodeAt } from "@/features/runs/live/stepNames";
import { AgentWait } from "@/features/runs/results/AgentWait";
import { OpenOutput } from "@/features/runs/results/OpenOutput";
import { Receipts } from "@/features/runs/results/Receipt";
import { hasFailed, isWorking, type NodeRun } from "@/features/runs/state/applyEvent";
import { NODE_STATUSES } from "@/features/runs/state/statuses";
import type { GraphNode, Memory, Passage, Said } from "@/shared/api/types";
import { count, countMemories, formatMoney } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { CopyButton } from "@/shared/ui/CopyButton";
import { Notice } from "@/shared/ui/Notice";
import { ReadableText } from "@/shared/ui/ReadableText";
import { Section } from "@/shared/ui/SidePanel";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { isForEach } from "../nodes/innerCanvas";

const TITLES: Partial<Record<GraphNode["kind"], string>> = {
  agent: "Answer",
  branch: "Decision",
  approval: "Decision",
  tool: "Receipt",
};
const ROUNDS_AT_FIRST = 20;

/** What a node said, recalled and saved in the run on screen. */
export function NodeResult({ spec }: { spec: GraphNode }) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const actions = run?.text && (
    <div className="-mr-2 flex items-center">
      <CopyButton text={run.text} />
      <OpenOutput title={nameOf(spec)} text={run.text} />
    </div>
  );

  return (
    <>
      <Section title={TITLES[spec.kind] ?? "Output"} aside={actions}>
        {run ? (
          <Result run={run} />
        ) : (
          <p className="text-muted">The run hasn’t reached this node yet.</p>
        )}
      </Section>
      {run?.nesting && (
        <Section title="Steps inside">
          <Inside path={spec.id} spec={spec} />
        </Section>
      )}
    </>
  );
}

export function Result({ run, tried }: { run: NodeRun; tried?: boolean }) {
  const trial = useRun(isTrial) || tried;
  const { text, completion, nesting, approval } = run;
  // A tool node's text and failure are its receipt's.
  const onlyCalls = !run.isAgent && run.calls.length > 0;
  return (
    <>
      {nesting?.end && nesting.rounds !== null && <Notice>{nesting.end.message}</Notice>}
      {approval && run.status !== "stopped" && <Notice>{describeApproval(approval)}.</Notice>}
      {run.case !== undefined && <p>It took the case “{run.case}”.</p>}
      {text && !onlyCalls && <ReadableText text={text} />}
      {completion?.cited?.length ? <Cited ids={completion.cited} /> : null}
      <Receipts calls={run.calls} />
      {isWorking(run) &&
        run.status !== "retrying" &&
        (nesting && !run.wait ? (
          <p className="text-muted">Its steps are under way.</p>
        ) : (
          (run.wait || !text) && <AgentWait run={run} />
        ))}
      {run.reason && !onlyCalls && (
        <Notice tone={hasFailed(run) ? "error" : "info"}>{run.reason}</Notice>
      )}
      {run.status === "stopped" && <Notice>The run ended before this step finished.</Notice>}
      {run.notices.map(({ seq, message }) => (
        <Notice key={seq}>{message}</Notice>
      ))}
      {completion?.truncated && <Notice>The answer stopped at the output limit.</Notice>}
      {run.writeFailure && <Notice tone="error">{run.writeFailure}</Notice>}
      {completion && (
        <p className="text-sm text-muted">
          {describeChoice(completion)} ·{" "}
          {completion.reused
            ? "reused from the earlier run"
            : count(completion.usage.total_tokens, "token")}
          {!completion.reused &&
            completion.usage.cost_usd !== null &&
            ` · ${formatMoney(completion.usage.cost_usd)}`}
        </p>
      )}
      <Memories
        verb="Recalled"
        memories={run.recalled}
        messages={run.heard}
        passages={run.passages}
      />
      <Memories verb={trial ? "Would save" : "Saved"} memories={run.written} />
    </>
  );
}

/** An answer may rest on a passage that only an earlier agent was given. */
function Cited({ ids }: { ids: string[] }) {
  const given = useRun(useShallow(({ nodes }) => [...nodes.values()].flatMap((it) => it.passages)));
  return <Citations passages={citedAmong(given, ids)} />;
}

interface MemoriesProps {
  verb: string;
  memories: Memory[];
  messages?: Said[];
  passages?: Passage[];
}

function Memories({ verb, memories, messages = [], passages = [] }: MemoriesProps) {
  const amounts = [
    memories.length > 0 && countMemories(memories.length),
    passages.length > 0 && count(passages.length, "passage"),
    messages.length > 0 && count(messages.length, "message"),
  ].filter(Boolean);
  if (amounts.length === 0) return null;
  return (
    <details open>
      <summary className="mb-2 rounded font-medium text-memory">
        {verb} {amounts.join(", ").replace(/, (?!.*, )/, " and ")}
      </summary>
      <div className="grid grid-cols-1 gap-2">
        <MemoryList memories={memories} />
        <RecalledPassages passages={passages} />
        <RecalledMessages messages={messages} />
      </div>
    </details>
  );
}

/** The paths one level below a path: a loop's rounds, or the steps of a round or sub-pipeline. */
function usePathsBelow(path: string): string[] {
  return useRun(
    useShallow(({ nodes }) => {
      const inside = [...nodes.keys()].filter((other) => other.startsWith(`${path}/`));
      const depth = path.split("/").length + 1;
      return [...new Set(inside.map((other) => other.split("/", depth).join("/")))];
    }),
  );
}

const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);

function Inside({ path, spec }: { path: string; spec: GraphNode }) {
  const below = usePathsBelow(path);
  const [shown, setShown] = useState(ROUNDS_AT_FIRST);
  if (spec.kind !== "loop") return <Steps path={path} />;

  const rounds = below.map((round) => Number(lastPart(round))).sort((a, b) => a - b);
  return (
    <>
      {rounds.slice(0, shown).map((number) => {
        const name = `${isForEach(spec) ? "Item" : "Round"} ${number}`;
        return (
          <div key={number} role="group" aria-label={name}>
            <h4 className="text-sm font-medium text-muted">{name}</h4>
            <Steps path={`${path}/${number}`} />
          </div>
        );
      })}
      {rounds.length > shown && <Button onClick={() => setShown(shown * 3)}>Show more</Button>}
    </>
  );
}

function Steps({ path }: { path: string }) {
  return (
    <div>
      {usePathsBelow(path).map((step) => (
        <Step key={step} path={step} />
      ))}
    </div>
  );
}

function Step({ path }: { path: string }) {
  const run = useRun(({ nodes }) => nodes.get(path));
  const status = useRun((state) => statusAt(state, path));
  const spec = useNodeAt(path);
  if (!run || !status) return null;

  return (
    <Disclosure
      name={spec ? nameOf(spec) : lastPart(path)}
      aside={<StatusLabel status={NODE_STATUSES[status]} />}
    >
      <Result run={run} />
      {run.nesting && spec && <Inside path={path} spec={spec} />}
    </Disclosure>
  );
}

function Disclosure(props: { name: string; aside: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="-mx-2">
      <button aria-expanded={open} onClick={() => setOpen(!open)} className="menu-item">
        <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
        <span className="flex-1 truncate">{props.name}</span> {props.aside}
      </button>
      {open && (
        <div className="mr-2 mb-2 ml-3.5 grid grid-cols-1 gap-2 border-l pl-3.5">
          {props.children}
        </div>
      )}
    </div>
  );
}
