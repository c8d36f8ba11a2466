/** What can be done to a set. Changes to its cases keep what others have saved meanwhile. */
import { byCanvas } from "@/features/drawing/saving/queries";
import { api, ApiError, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { EvaluationCase } from "@/shared/api/types";
import { sameJson } from "@/shared/format/json";
import { bySet, fetchSet, ONE_SET, refreshSets, SETS, setsOf, type SetAddress } from "./queries";

const MOST_TRIES = 4;

export const createSet = (canvasId: string, name: string, cases: EvaluationCase[] = []) =>
  unwrap(api.POST(SETS, { ...byCanvas(canvasId), body: { name, cases } })).finally(refreshSets);

export const changeSet = (set: SetAddress, body: { name?: string; required?: boolean }) =>
  api.PATCH(ONE_SET, { ...bySet(set), body }).finally(refreshSets);

export async function deleteSet(set: SetAddress) {
  await api.DELETE(ONE_SET, bySet(set));
  await queryClient.invalidateQueries({ queryKey: setsOf(set.canvas_id).queryKey, exact: true });
}

async function changeCases(set: SetAddress, change: (cases: EvaluationCase[]) => EvaluationCase[]) {
  for (let tries = 1; ; tries++) {
    const { cases, revision } = await fetchSet(set);
    try {
      await api.PATCH(ONE_SET, { ...bySet(set), body: { cases: change(cases), revision } });
      return await refreshSets();
    } catch (error) {
      const isStale = error instanceof ApiError && error.code === "stale_set";
      if (!isStale || tries === MOST_TRIES) throw error;
    }
  }
}

export const addCases = (set: SetAddress, added: EvaluationCase[], at = Infinity) =>
  changeCases(set, (cases) => [...cases.slice(0, at), ...added, ...cases.slice(at)]);

export const removeCases = (set: SetAddress, removed: EvaluationCase[]) =>
  changeCases(set, (cases) => {
    const left = [...cases];
    for (const gone of [...removed].reverse()) {
      const at = left.findLastIndex((it) => sameJson(it, gone));
      if (at >= 0) left.splice(at, 1);
    }
    return left;
  });

/** False if that case had been changed elsewhere, and this one is kept beside it. */
export async function replaceCase(set: SetAddress, before: EvaluationCase, after: EvaluationCase) {
  let at = -1;
  await changeCases(set, (cases) => {
    at = cases.findIndex((it) => sameJson(it, before));
    return at < 0 ? [...cases, after] : cases.with(at, after);
  });
  return at >= 0;
}

export function readCaseFile(file: File) {
  const form = new FormData();
  form.set("file", file);
  const sent = { body: { file: file.name }, bodySerializer: () => form };
  return unwrap(api.POST("/api/cases/read", sent));
}
