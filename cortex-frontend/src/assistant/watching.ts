/** The runs of the open thread, as their events tell them. Tokens redraw only their own turn. */
import { create } from "zustand";
import type { ExecutionEvent } from "@/api/types";
import { refreshApprovals } from "@/approvals/queries";
import { applyEvents, NO_RUN, type Run } from "@/execution/applyEvent";
import { streamEvents } from "@/execution/eventStream";
import { refreshMemory } from "@/memory/queries";
import { noteDownload } from "@/provider/status";

export type WatchedRun = Run & { reconnecting?: boolean };

export const useWatched = create<Record<string, WatchedRun | undefined>>(() => ({}));

const stops = new Map<string, () => void>();

/** Follow a run from its first event, however long ago that was. Asking again changes nothing. */
export function watch(id: string) {
  if (stops.has(id)) return;
  const change = (next: (run: WatchedRun) => WatchedRun) =>
    useWatched.setState((runs) => ({ [id]: next(runs[id] ?? NO_RUN) }));
  const stop = streamEvents(id, {
    onEvents(events) {
      change((run) => applyEvents(run, events));
      reactTo(events);
    },
    onReconnecting: (reconnecting) => change((run) => ({ ...run, reconnecting })),
    onUnknownRun: () => useWatched.setState({ [id]: undefined }),
  });
  stops.set(id, stop);
}

export function stopWatching() {
  for (const stop of stops.values()) stop();
  stops.clear();
  useWatched.setState({}, true);
}

function reactTo(events: ExecutionEvent[]) {
  if (events.some(({ type }) => /^APPROVAL|^EXECUTION_ERROR/.test(type))) void refreshApprovals();
  if (events.some(({ type }) => type === "MEMORY_WRITE")) void refreshMemory();
  if (events.some((event) => event.type === "AGENT_WAITING" && event.reason === "download"))
    noteDownload();
}
