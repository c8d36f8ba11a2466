import { startRun } from "./control";
import { withProvider } from "./launching";
import { isOwnRunLive, useRun } from "./runStore";

export async function requestRun() {
  if (!isOwnRunLive(useRun.getState())) await withProvider(startRun);
}
