/** The Shared Memory switch, which a tab remembers for each canvas. */
import { useRun } from "./runStore";

const keyOf = (canvasId: string) => `cortex.shared-memory.${canvasId}`;

export const sharesMemory = (canvasId: string) => sessionStorage.getItem(keyOf(canvasId)) !== "off";

export function setSharedMemory(sharedMemory: boolean) {
  sessionStorage.setItem(keyOf(useRun.getState().canvasId), sharedMemory ? "on" : "off");
  useRun.setState({ sharedMemory });
}
