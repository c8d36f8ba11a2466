import { useQueries } from "@tanstack/react-query";
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { drawnPools, useCanvas, type CanvasState } from "@/features/drawing/store/canvasStore";
import { isMissing } from "@/shared/api/client";
import { openConflicts } from "../pools/queries";

export const useConflictPanelOpen = create(() => false);
export const openConflictPanel = () => useConflictPanelOpen.setState(true);
export const closeConflictPanel = () => useConflictPanelOpen.setState(false);

/** The canvas's own pool counts even without a node, since private memories are kept with it. */
const poolsOn = (canvas: CanvasState) => [...new Set([canvas.id, ...drawnPools(canvas)])];

/** The open conflicts of every pool that the open canvas uses. */
export function useConflicts() {
  const poolIds = useCanvas(useShallow(poolsOn));
  return useQueries({
    queries: poolIds.map(openConflicts),
    combine: (pools) => ({
      conflicts: pools.flatMap(({ data }) => data?.items ?? []),
      isFetching: pools.some((pool) => pool.isFetching),
      // A deleted pool has no conflicts, and its node says that it is gone.
      error: pools.find(({ error }) => error && !isMissing(error))?.error,
    }),
  });
}
