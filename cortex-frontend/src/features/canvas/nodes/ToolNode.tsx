import type { NodeProps } from "@xyflow/react";
import { clsx } from "clsx";
import { Hand, Plug } from "lucide-react";
import { memo } from "react";
import type { FlowNode } from "@/features/drawing/graph/flow";
import { useRun } from "@/features/runs/live/runStore";
import { hasFailed, retryNotice } from "@/features/runs/state/applyEvent";
import { withoutBlanks } from "@/features/tools/parameters";
import { EFFECTS, useTool } from "@/features/tools/queries";
import type { NodeOf } from "@/shared/api/types";
import { plainText } from "@/shared/format/json";
import { FooterItem, FooterNotice, NodeCard } from "./NodeCard";

export const ToolNode = memo(function ToolNode({
  data: { spec },
}: NodeProps<FlowNode<NodeOf<"tool">>>) {
  const run = useRun(({ nodes }) => nodes.get(spec.id));
  const name = spec.config?.tool;
  const tool = useTool(name);
  const said =
    run?.reason ??
    (run && retryNotice(run)) ??
    run?.calls.at(-1)?.receipt?.summary ??
    (run?.status === "asking" ? run.approval?.message : run?.text);
  const given = Object.entries(withoutBlanks(spec.config?.arguments ?? {})).map(
    ([key, value]) => `${key}: ${[value].flat().map(plainText).join(", ")}`,
  );

  const footer = tool?.missing ? (
    <FooterItem icon={<Plug />}>Needs setting up</FooterItem>
  ) : tool?.effect === "outside" ? (
    <FooterItem icon={<Hand />}>{EFFECTS.outside}</FooterItem>
  ) : tool ? (
    EFFECTS[tool.effect]
  ) : (
    "Makes one call"
  );
  return (
    <NodeCard
      spec={spec}
      footer={
        <>
          {footer}
          <FooterNotice id={spec.id} />
        </>
      }
    >
      {said ? (
        <p className={clsx("line-clamp-3", run && hasFailed(run) && "text-error")}>{said}</p>
      ) : (
        <>
          <p className={clsx("truncate", !name && "text-muted italic")}>
            {tool?.title ?? (name || "No tool chosen yet")}
          </p>
          <p className="line-clamp-2 text-muted">{given.join(" · ")}</p>
        </>
      )}
    </NodeCard>
  );
});
