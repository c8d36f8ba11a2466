import { Handle, Position } from "@xyflow/react";
import { clsx } from "clsx";
import { History, Info } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { hasErrorPort } from "@/features/drawing/graph/errorEdges";
import { isFallible } from "@/features/drawing/graph/failureSettings";
import { labelId, PORTS } from "@/features/drawing/graph/flow";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import { FOOTER_HEIGHT, KINDS, nameOf, sizeOf } from "@/features/drawing/graph/kinds";
import {
  hasErrorEdge,
  idleSettingAt,
  problemAt,
  useCanvas,
} from "@/features/drawing/store/canvasStore";
import { isLive, statusAt, useRun } from "@/features/runs/live/runStore";
import { NODE_STATUSES } from "@/features/runs/state/statuses";
import type { GraphNode } from "@/shared/api/types";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { CardMarks } from "./CardMarks";

interface NodeCardProps extends ComponentProps<"div"> {
  spec: GraphNode;
  /** Shown in the header while the node has no status. */
  badge?: ReactNode;
  footer?: ReactNode;
  /** In place of the one output port. */
  outputs?: ReactNode;
  /** Shown above the card, for kinds whose body has no room for an error. */
  warning?: string;
  /** Shown there too, for kinds that have no footer for a notice. */
  remark?: string;
}

/** What every kind of node shares: the header, the status ring and the ports. */
export function NodeCard({
  spec,
  badge,
  footer,
  outputs,
  warning,
  remark,
  className,
  children,
  ...rest
}: NodeCardProps) {
  const kind = KINDS[spec.kind];
  const runStatus = useRun((run) => statusAt(run, spec.id));
  const live = useRun(isLive);
  const found = useCanvas((canvas) => problemAt(canvas, spec.id));
  // A live run uses its own copy of the graph, so its status wins over an editing problem.
  const problem = live && runStatus ? undefined : found;
  const idle = useCanvas((canvas) => idleSettingAt(canvas, spec.id));
  const fault = problem ?? warning;
  const note = fault ?? remark ?? idle;
  const status = problem ? NODE_STATUSES.invalid : runStatus && NODE_STATUSES[runStatus];

  return (
    <div
      className={clsx("node-card", className)}
      data-tone={status?.tone}
      style={{ height: sizeOf(spec).height }}
      {...rest}
    >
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
      {isFallible(spec) && <CardMarks spec={spec} />}
      {note && (
        <p
          className={clsx(
            "pointer-events-none absolute inset-x-0 bottom-full mb-2 rounded-lg border bg-card px-2 py-1 text-sm far:hidden",
            fault ? "border-error/40 text-error" : "text-muted",
          )}
        >
          <span className="line-clamp-2">{note}</span>
        </p>
      )}

      {kind.takesMessages && <Handle id={PORTS.input} type="target" position={Position.Left} />}
      {kind.sendsMessages &&
        (outputs ?? <Handle id={PORTS.output} type="source" position={Position.Right} />)}
      {hasErrorPort(spec) && <ErrorPort id={spec.id} />}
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

function ErrorPort({ id }: { id: string }) {
  const inUse = useCanvas((canvas) => hasErrorEdge(canvas, id));
  return (
    <Handle
      id={PORTS.error}
      type="source"
      position={Position.Right}
      title="When it fails"
      className={clsx("error-port", !inUse && "unused")}
      style={{ top: `calc(100% - ${FOOTER_HEIGHT / 2}px)` }}
    />
  );
}

const REMARKS = {
  files_cut: "Files cut",
  files_missing: "Files gone",
  approval_assumed: "Not asked",
  round_failed: "Some failed",
  step_cap: "Out of steps",
  no_action: "Nothing done",
  secret_masked: "Secret masked",
  fallback: "Fallback used",
  budget: "Budget low",
  no_summary: "No summary",
  retry: "Retried",
};

/** A notice about the node's result, such as "Files cut", for the end of its footer. */
export function FooterNotice({ id }: { id: string }) {
  const notice = useRun(({ nodes }) => {
    const run = nodes.get(id);
    if (run?.status === "retrying") return undefined;
    return run?.notices.find(({ code }) => code !== "retry") ?? run?.notices[0];
  });
  const reused = useRun(({ nodes }) => nodes.get(id)?.completion?.reused);
  if (reused) return <FooterItem icon={<History />}>Reused from the earlier run</FooterItem>;
  if (!notice) return null;
  return (
    <span title={notice.message} className="ml-auto shrink-0 font-medium text-text">
      <FooterItem icon={<Info />}>{REMARKS[notice.code]}</FooterItem>
    </span>
  );
}

/** One icon and a few words in a card's footer. */
export function FooterItem({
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
