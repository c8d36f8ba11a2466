import { useMemo } from "react";
import { isFallible } from "@/features/drawing/graph/failureSettings";
import { problemAt, useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { useRun } from "@/features/runs/live/runStore";
import { useNodeAt } from "@/features/runs/live/stepNames";
import type { GraphNode } from "@/shared/api/types";
import { Section } from "@/shared/ui/SidePanel";
import { Connections } from "../settings/Connections";
import { FailureSettings } from "../settings/FailureSettings";
import { HidesInput, NodeSettings } from "../settings/NodeSettings";
import { Variables, variablesFor } from "../settings/variables";
import { Editable } from "./Editable";
import { NodeTry } from "./NodeTry";
import { Received } from "./Received";
import { useNodePreview } from "./useNodePreview";
import { useNodeTry } from "./useNodeTry";

/** The inspector's Settings view: a node's form, and the ways to see what that would do. */
export function NodeSetup({ spec }: { spec: GraphNode }) {
  const canTry = !useViewOnly() && isFallible(spec);
  const nodes = useCanvas((canvas) => canvas.nodes);
  const edges = useCanvas((canvas) => canvas.edges);
  const preview = useNodePreview(spec.id, canTry);
  const known = preview.data?.variables;
  const variables = useMemo(
    () => variablesFor({ nodes, edges }, spec.id, known),
    [nodes, edges, spec.id, known],
  );
  const attempt = useNodeTry(spec);
  const trying = (
    <NodeTry spec={spec} attempt={attempt} isFirst={preview.data?.execution_id === null} />
  );
  const failedLine = useFailedLine(spec, attempt);

  return (
    <Variables value={variables}>
      <Editable>
        <NodeSettings spec={spec} failedLine={failedLine} trying={trying} />
        {canTry && <Section>{trying}</Section>}
        {canTry && <Received isAgent={spec.kind === "agent"} preview={preview} />}
        {isFallible(spec) && <FailureSettings spec={spec} />}
        {isFallible(spec) && <HidesInput spec={spec} />}
        <Connections spec={spec} />
      </Editable>
    </Variables>
  );
}

const codeOf = (node?: GraphNode) => (node?.kind === "code" ? node.config?.code : undefined);

/** A mistake in the syntax, or else where this very code failed in its latest try or the run. */
function useFailedLine(spec: GraphNode, { tried, result }: ReturnType<typeof useNodeTry>) {
  const mistake = useCanvas((canvas) => problemAt(canvas, spec.id))?.match(/\bLine (\d+):/);
  const inRun = useRun(({ nodes }) => nodes.get(spec.id)?.line);
  const asRun = useNodeAt(spec.id, inRun !== undefined);
  if (mistake) return Number(mistake[1]);
  const [node, line] = tried ? [tried, result?.line] : [asRun, inRun];
  return codeOf(node) === codeOf(spec) ? line : undefined;
}
