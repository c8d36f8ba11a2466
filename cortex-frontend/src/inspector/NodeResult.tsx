import type { GraphNode, Memory } from "@/api/types";
import { AgentWait } from "@/execution/AgentWait";
import { isWorking } from "@/execution/applyEvent";
import { useRun } from "@/execution/runStore";
import { MemoryList } from "@/memory/MemoryList";
import { CopyButton } from "@/ui/CopyButton";
import { count, countMemories } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/SidePanel";

/** What a node said, recalled and saved in the run on screen. */
export function NodeResult({ spec }: { spec: GraphNode }) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const title = spec.kind === "output" ? "Output" : "Answer";

  if (!run) {
    return (
      <Section title={title}>
        <p className="text-muted">The run hasn’t reached this node yet.</p>
      </Section>
    );
  }

  const { text, completion } = run;
  return (
    <Section title={title} aside={text && <CopyButton text={text} />}>
      {text && <p className="whitespace-pre-wrap ">{text}</p>}
      {isWorking(run) && (run.wait || !text) && <AgentWait run={run} />}
      {run.reason && (
        <Notice tone={run.status === "failed" ? "error" : "info"}>{run.reason}</Notice>
      )}
      {run.status === "stopped" && <Notice>The run ended before this agent finished.</Notice>}
      {completion?.truncated && <Notice>The answer stopped at the output limit.</Notice>}
      {run.writeFailure && <Notice tone="error">{run.writeFailure}</Notice>}
      {completion && (
        <p className="text-sm text-muted">
          {completion.model} · {count(completion.usage.total_tokens, "token")}
        </p>
      )}
      <Memories verb="Recalled" memories={run.recalled} />
      <Memories verb="Saved" memories={run.written} />
    </Section>
  );
}

function Memories({ verb, memories }: { verb: string; memories: Memory[] }) {
  if (memories.length === 0) return null;
  return (
    <details open>
      <summary className="rounded font-medium text-memory in-open:mb-2">
        {verb} {countMemories(memories.length)}
      </summary>
      <MemoryList memories={memories} />
    </details>
  );
}
