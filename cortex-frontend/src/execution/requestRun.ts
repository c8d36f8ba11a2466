import { startRun } from "./control";
import { withProvider } from "./launching";
import { isLive, useRun } from "./runStore";

export async function requestRun() {
  if (!isLive(useRun.getState())) await withProvider(startRun);
}
