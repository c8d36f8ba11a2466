import { create } from "zustand";
import { queryClient } from "@/api/queryClient";
import { providerStatus } from "@/provider/status";
import { startRun } from "./control";
import { isLive, useRun } from "./runStore";

export const useChoosingProvider = create(() => false);

/** Start a run, asking first if it would begin a download that nobody has chosen. */
export async function requestRun() {
  if (isLive(useRun.getState())) return;
  // If the status can't be had, starting fails for the same reason and says so.
  const status = await queryClient
    .fetchQuery({ ...providerStatus, retry: false })
    .catch(() => undefined);
  if (status?.needs_choice) useChoosingProvider.setState(true);
  else await startRun();
}
