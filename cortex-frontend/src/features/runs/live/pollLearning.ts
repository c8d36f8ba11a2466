import { pollDelay } from "@/features/memory/pools/pendingWork";
import { refreshMemory } from "@/features/memory/pools/queries";
import { isMissing } from "@/shared/api/client";
import { lateEvents } from "../state/lateEvents";
import { fetchRunMemory } from "../state/queries";
import { reactToEvents } from "./eventEffects";
import { receiveLate, useRun } from "./runStore";

const RETRY_MS = 5_000;

/** Ask what the run on the canvas has learned, until it has nothing pending or is left. */
export async function pollLearning(areNews: boolean) {
  const { launch } = useRun.getState();
  const isShown = () => useRun.getState().launch === launch;

  while (launch) {
    let delay: number | false = RETRY_MS;
    try {
      const report = await fetchRunMemory(launch.id);
      if (!isShown()) return;
      const before = useRun.getState();
      const events = lateEvents(before, report);
      receiveLate(events, report);
      reactToEvents(events, areNews);
      areNews = true;
      delay = pollDelay(report);
      // The pool changes without a new fact too: by a repeat, a replacement or a failure.
      const changed = !delay || report.learning_error !== (before.learned?.learning_error ?? null);
      if (changed && events.length === 0) void refreshMemory();
    } catch (error) {
      if (isMissing(error)) return;
    }
    if (!delay) return;
    await new Promise((resolve) => setTimeout(resolve, delay));
    // Wait while another run is starting: if that fails, this one is shown again.
    while (useRun.getState().status === "starting" && !useRun.getState().launch)
      await new Promise((resolve) => setTimeout(resolve, delay));
    if (!isShown()) return;
  }
}
