import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { Workflow } from "lucide-react";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useRun } from "@/features/runs/live/runStore";
import { hasFailed, isWorking } from "@/features/runs/state/applyEvent";
import { ProgressBar } from "@/shared/ui/ProgressBar";
import {
  describeInnerCanvas,
  describeProgress,
  finishedRounds,
  useInnerCanvasName,
  type InnerCanvasSpec,
} from "./innerCanvas";
import { FooterItem, FooterNotice, NodeCard } from "./NodeCard";

export const InnerCanvasNode = memo(function InnerCanvasNode({
  data: { spec },
}: NodeProps<FlowNode<InnerCanvasSpec>>) {
  const canvasName = useInnerCanvasName(spec);
  return (
    <NodeCard
      spec={spec}
      footer={
        <>
          <FooterItem icon={<Workflow />}>{canvasName}</FooterItem>
          <FooterNotice id={spec.id} />
        </>
      }
    >
      <Body spec={spec} />
    </NodeCard>
  );
});

function Body({ spec }: { spec: InnerCanvasSpec }) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const finished = useRun((state) => finishedRounds(state, spec.id));

  if (run?.nesting && isWorking(run)) {
    const { begun, rounds } = run.nesting;
    const label = run.wait?.message ?? describeProgress(spec, run.nesting);
    return (
      <div className="grid grid-cols-1 gap-2">
        <p className="truncate text-muted">{describeInnerCanvas(spec)}</p>
        {/* A round under way counts as half done. */}
        <ProgressBar
          progress={{ label, done: (begun + finished) / 2, total: rounds }}
          format={null}
        />
      </div>
    );
  }
  if (run?.nesting?.end && spec.kind === "loop") {
    return (
      <>
        <p className="line-clamp-2">{run.nesting.end.message}</p>
        <p className="truncate text-muted">{run.text}</p>
      </>
    );
  }
  return (
    <p
      className={clsx(
        "line-clamp-3",
        run && hasFailed(run) ? "text-error" : !run?.text && "text-muted",
      )}
    >
      {run?.reason || run?.text || describeInnerCanvas(spec)}
    </p>
  );
}
