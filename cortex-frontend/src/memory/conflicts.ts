import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import type { Conflict } from "@/api/types";
import { useCanvas } from "@/canvas/canvasStore";
import { useRun } from "@/execution/runStore";
import { poolConflicts } from "./pool";

export const useConflictPanelOpen = create(() => false);
export const openConflictPanel = () => useConflictPanelOpen.setState(true);
export const closeConflictPanel = () => useConflictPanelOpen.setState(false);

/** The conflicts that this run opened, private ones included, then the pool's others. */
export function useConflicts(): Conflict[] {
  const fromRun = useRun((run) => run.conflicts).map((event) => event.conflict);
  const { data } = useQuery(poolConflicts(useCanvas((canvas) => canvas.id)));
  const all = [...fromRun, ...(data?.items ?? [])];
  return [...new Map(all.map((conflict) => [conflict.id, conflict])).values()];
}
