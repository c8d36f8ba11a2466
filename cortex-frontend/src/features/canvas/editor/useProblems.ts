import { useEffect } from "react";
import { toGraph } from "@/features/drawing/graph/flow";
import { checkGraph } from "@/features/drawing/saving/queries";
import { useCanvas, type CanvasState } from "@/features/drawing/store/canvasStore";
import type { Problem } from "@/shared/api/types";
import { sameJson } from "@/shared/format/json";

const QUIET_MS = 700;

/**
 * Until Run is pressed, a graph is allowed to be unfinished. What it lacks as a whole goes unsaid,
 * and so does anything about a node that has just been added and not yet connected.
 */
export function worthShowing(problems: Problem[], canvas: CanvasState, old: Set<string>) {
  if (canvas.refused) return problems;
  const wired = new Set(canvas.edges.flatMap(({ source, target }) => [source, target]));
  return problems.filter(({ node_ids }) => node_ids.some((id) => old.has(id) || wired.has(id)));
}

/** The parts of the graph that affect a run, without positions or selection. */
const meaning = ({ nodes, edges }: CanvasState) => [
  ...nodes.map(({ data }) => data.spec),
  ...edges.map(({ data }) => data.spec),
];

/** Keep the store's `problems` and `idleSettings` current while the canvas is on screen. */
export function useProblems(enabled: boolean) {
  useEffect(() => {
    if (!enabled) return;
    const old = new Set(useCanvas.getState().nodes.map(({ id }) => id));
    let timer: ReturnType<typeof setTimeout>;
    let asking: AbortController | undefined;

    async function check() {
      const { id, ...flow } = useCanvas.getState();
      const { signal } = (asking = new AbortController());
      // A failure is not worth reporting: saving shows it, and Run checks again.
      const found = await checkGraph(id, toGraph(flow), signal).catch(() => undefined);
      if (!found || signal.aborted) return;
      const canvas = useCanvas.getState();
      if (!sameJson(found.idle_settings, canvas.idleSettings))
        useCanvas.setState({ idleSettings: found.idle_settings });
      const problems = worthShowing(found.problems, canvas, old);
      if (sameJson(problems, canvas.problems)) return;
      useCanvas.setState({ problems, refused: canvas.refused && problems.length > 0 });
    }

    function cancel() {
      clearTimeout(timer);
      asking?.abort();
    }

    timer = setTimeout(check);
    const unsubscribe = useCanvas.subscribe((canvas, before) => {
      if (sameJson(meaning(canvas), meaning(before))) return;
      cancel();
      timer = setTimeout(check, QUIET_MS);
    });
    return () => {
      unsubscribe();
      cancel();
    };
  }, [enabled]);
}
