/** Sub-pipeline and loop nodes, which both run another canvas inside them. */
import { useQuery } from "@tanstack/react-query";
import { describeCondition } from "@/features/drawing/graph/cases";
import { allCanvases } from "@/features/drawing/saving/queries";
import type { NodeRun, Run } from "@/features/runs/state/applyEvent";
import type { NodeOf } from "@/shared/api/types";
import { count } from "@/shared/format/format";

export type InnerCanvasSpec = NodeOf<"pipeline" | "loop">;

export const DEFAULT_CAPS = { until: 3, each: 100 };
export const DEFAULT_CONCURRENCY = 4;

export const isForEach = (spec: InnerCanvasSpec) =>
  spec.kind === "loop" && spec.config?.mode === "each";

export function describeInnerCanvas(spec: InnerCanvasSpec): string {
  if (spec.kind === "pipeline") return "Runs once, and passes on its output.";
  const { mode = "until", max_rounds, until, concurrency, items_field } = spec.config ?? {};
  if (mode === "each") {
    const item = items_field ? `item in ${items_field}` : "item";
    return `For each ${item}, ${concurrency ?? DEFAULT_CONCURRENCY} at a time.`;
  }
  const rounds = count(max_rounds ?? DEFAULT_CAPS.until, "round");
  return until ? `Until ${describeCondition(until)}, at most ${rounds}.` : `Runs ${rounds}.`;
}

export function describeProgress(
  spec: InnerCanvasSpec,
  { begun, rounds }: NonNullable<NodeRun["nesting"]>,
) {
  if (rounds === null) return "Running its steps";
  const share = `${begun.toLocaleString()} of ${rounds.toLocaleString()}`;
  return isForEach(spec) ? `${share} items begun` : `Round ${share}`;
}

/** No event ends a round, so one counts as finished when its output has been reached. */
export function finishedRounds({ nodes }: Run, loopId: string): number {
  const rounds = new Set<string | undefined>();
  for (const [path, { reached }] of nodes) {
    const parts = reached ? path.split("/") : [];
    if (parts.length === 3 && parts[0] === loopId) rounds.add(parts[1]);
  }
  return rounds.size;
}

export function useInnerCanvasName({ config }: InnerCanvasSpec): string {
  const { data: canvases } = useQuery(allCanvases);
  if (!config?.canvas_id) return "No canvas chosen";
  if (!canvases) return "Another canvas";
  return canvases.find(({ id }) => id === config.canvas_id)?.name ?? "An unavailable canvas";
}
