import { Handle, Position } from "@xyflow/react";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { GraphNode } from "@/api/types";
import { useRun } from "@/execution/runStore";
import { NODE_STATUSES, StatusLabel } from "@/execution/statuses";
import { useCanvas } from "../canvasStore";
import { labelId, PORTS } from "../flow";
import { KindIcon } from "../KindIcon";
import { KINDS, nameOf } from "../kinds";

interface NodeCardProps {
  spec: GraphNode;
  /** Shown in the header while the node has no status. */
  badge?: ReactNode;
  footer?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** What every kind of node shares: the header, the status ring and the ports. */
export function NodeCard({ spec, badge, footer, className, children }: NodeCardProps) {
  const kind = KINDS[spec.kind];
  const runStatus = useRun((run) => run.nodes.get(spec.id)?.status);
  const invalid = useCanvas(({ problems }) =>
    problems.some((problem) => problem.node_ids.includes(spec.id)),
  );
  const status = invalid ? NODE_STATUSES.invalid : runStatus && NODE_STATUSES[runStatus];

  return (
    <div className={clsx("node-card", className)} data-tone={status?.tone}>
      <span id={labelId(spec.id)} hidden>
        {[nameOf(spec), kind.label, status?.word].filter(Boolean).join(", ")}
      </span>
      <div className="flex h-10 shrink-0 items-center gap-2 pr-3 pl-(--indent) far:h-full far:flex-col far:justify-center far:*:[zoom:1.9]">
        <div className="flex max-w-full min-w-0 flex-1 items-center gap-2 far:flex-none far:*:first:hidden">
          <KindIcon kind={spec.kind} />
          <span className="truncate font-semibold">{nameOf(spec)}</span>
        </div>
        {status ? <StatusLabel status={status} /> : badge}
      </div>
      <div className="min-h-0 flex-1 overflow-hidden pr-3 pl-(--indent) far:hidden">{children}</div>
      {footer && (
        <div className="flex h-8 shrink-0 items-center gap-3 overflow-hidden border-t pr-3 pl-(--indent) text-sm whitespace-nowrap text-muted tabular-nums far:hidden">
          {footer}
        </div>
      )}

      {kind.takesMessages && <Handle id={PORTS.input} type="target" position={Position.Left} />}
      {kind.sendsMessages && <Handle id={PORTS.output} type="source" position={Position.Right} />}
      {kind.usesMemory && (
        <Handle
          id={PORTS.memory}
          type="source"
          position={Position.Bottom}
          className="memory-port"
        />
      )}
      {spec.kind === "memory" && (
        <Handle id={PORTS.pool} type="target" position={Position.Top} className="memory-port" />
      )}
    </div>
  );
}

/** One icon and a few words in a card's footer. */
export function Detail({
  icon,
  className,
  children,
}: {
  icon: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  return (
    <span className={clsx("flex min-w-0 items-center gap-1 [&>svg]:size-3.5", className)}>
      {icon}
      <span className="truncate">{children}</span>
    </span>
  );
}
