import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Braces,
  Clock,
  Cpu,
  Database,
  Lock,
  Wrench,
} from "lucide-react";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useCanvas, usesPool } from "@/features/drawing/store/canvasStore";
import { describeChoice } from "@/features/provider/choices";
import { isLive, isTrial, useRun } from "@/features/runs/live/runStore";
import { AgentWait } from "@/features/runs/results/AgentWait";
import {
  countRecalled,
  hasFailed,
  isWorking,
  type NodeRun,
} from "@/features/runs/state/applyEvent";
import type { NodeOf } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Elapsed } from "@/shared/ui/Elapsed";
import { cardText } from "./cardText";
import { FooterItem, FooterNotice, NodeCard } from "./NodeCard";

export const AgentNode = memo(function AgentNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"agent">>>) {
  return (
    <NodeCard spec={spec} footer={<Footer spec={spec} />}>
      <Body spec={spec} />
    </NodeCard>
  );
});

function Body({ spec }: { spec: NodeOf<"agent"> }) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const prompt = spec.config?.prompt;

  if (!run) {
    const model = describeChoice(spec.config ?? {});
    return (
      <>
        <p
          className={clsx(
            "text-muted",
            model ? "line-clamp-2" : "line-clamp-3",
            !prompt && "italic",
          )}
        >
          {prompt || "No prompt yet"}
        </p>
        {model && (
          <FooterItem icon={<Cpu />} className="mt-0.5 text-sm text-muted">
            {model}
          </FooterItem>
        )}
      </>
    );
  }
  if (run.wait || run.status === "retrying" || (run.status === "running" && !run.text))
    return <AgentWait run={run} />;
  if (run.status === "running") {
    return (
      // A reversed column keeps the newest lines in view without measuring anything.
      <div className="flex max-h-15 flex-col-reverse overflow-hidden">
        <p>
          {run.text}
          <span className="ml-0.5 inline-block h-3.5 w-0.5 animate-pulse bg-running align-middle" />
        </p>
      </div>
    );
  }
  return (
    <p
      className={clsx(
        "line-clamp-3",
        hasFailed(run) && "text-error",
        run.status === "skipped" && "text-muted",
      )}
    >
      {run.reason ?? (run.status === "asking" ? run.approval?.message : cardText(run.text))}
    </p>
  );
}

function Footer({ spec }: { spec: NodeOf<"agent"> }) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const pooled = useCanvas((canvas) => usesPool(canvas, spec.id));
  const live = useRun(isLive);
  const tools = spec.config?.tools?.length ?? 0;
  const remembersPrivately = spec.config?.private_memory;

  if (run?.completion?.reused) return <FooterNotice id={spec.id} />;
  if (run?.startedAt) return <RunDetails id={spec.id} run={run} startedAt={run.startedAt} />;
  if (live && !run) return <FooterItem icon={<Clock />}>Waiting its turn</FooterItem>;
  return (
    <>
      {!pooled && !remembersPrivately && "No memory"}
      {pooled && <FooterItem icon={<Database />}>Shared memory</FooterItem>}
      {remembersPrivately && (
        <FooterItem icon={<Lock />}>{pooled ? "Private" : "Private memory"}</FooterItem>
      )}
      {tools > 0 && (
        <FooterItem icon={<Wrench />} className="shrink-0">
          {count(tools, "tool")}
        </FooterItem>
      )}
      {spec.config?.output_schema && <FooterItem icon={<Braces />}>JSON</FooterItem>}
    </>
  );
}

function RunDetails({ id, run, startedAt }: { id: string; run: NodeRun; startedAt: string }) {
  const { written, calls } = run;
  const trial = useRun(isTrial);
  const recalled = countRecalled(run);
  return (
    <>
      <FooterItem icon={<ArrowUpFromLine />} className={clsx(recalled > 0 && "text-memory")}>
        {recalled} recalled
      </FooterItem>
      {calls.length > 0 && run.notices.length === 0 && (
        <FooterItem icon={<Wrench />} className="shrink-0">
          {written.length > 0 ? calls.length : count(calls.length, "call")}
        </FooterItem>
      )}
      {written.length > 0 && run.notices.length === 0 && (
        <FooterItem icon={<ArrowDownToLine />} className="text-memory">
          {written.length} {trial ? "learned" : "saved"}
        </FooterItem>
      )}
      <FooterNotice id={id} />
      {isWorking(run) && (
        <span className="ml-auto">
          <Elapsed since={startedAt} />
        </span>
      )}
    </>
  );
}
