/** Keys here begin with "memory", because erasing a memory or a subject changes past runs. */
import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { byCanvas } from "@/features/drawing/saving/queries";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { allPages, api, BY_CURSOR, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { CaseResult, Evaluation, EvaluationRequest } from "@/shared/api/types";

const OF_CANVAS = "/api/canvases/{canvas_id}/evaluations";
const ONE = "/api/evaluations/{evaluation_id}";
const POLL_MS = { least: 700, forEachCase: 5, history: 2_000 };

export interface Results {
  evaluation: Evaluation;
  cases: CaseResult[];
}

const byId = (id: string) => ({ path: { evaluation_id: id } });

export const historyOf = (canvasId: string) =>
  infiniteQueryOptions({
    queryKey: ["memory", "evaluations", canvasId],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(OF_CANVAS, { params: { ...byCanvas(canvasId).params, query: { cursor } } })),
    ...BY_CURSOR,
    staleTime: 0,
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some(({ running }) => running > 0) ? POLL_MS.history : false,
  });

/** With all its cases, since they are matched and filtered here. */
export const resultsOf = (id: string) =>
  queryOptions({
    queryKey: ["memory", "evaluation", id],
    async queryFn(): Promise<Results> {
      // The counts first: once they say that it has ended, the cases that follow are final.
      const evaluation = await unwrap(api.GET(ONE, { params: byId(id) }));
      const cases = await allPages((cursor) =>
        unwrap(api.GET(`${ONE}/cases`, { params: { ...byId(id), query: { cursor } } })),
      );
      return { evaluation, cases };
    },
    staleTime: 0,
    refetchInterval: ({ state: { data } }) =>
      data?.evaluation.running ? POLL_MS.least + data.cases.length * POLL_MS.forEachCase : false,
  });

export async function startEvaluation(canvasId: string, body: EvaluationRequest) {
  if (useCanvas.getState().id === canvasId) await saveFirst();
  return unwrap(api.POST(OF_CANVAS, { ...byCanvas(canvasId), body }));
}

export async function stopEvaluation(id: string) {
  await api.POST(`${ONE}/cancel`, { params: byId(id) });
  await queryClient.invalidateQueries({ queryKey: resultsOf(id).queryKey });
}
