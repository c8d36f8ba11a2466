/** The open thread's runs, built from their events. A token redraws only its own turn. */
import { create } from "zustand";
import { refreshApprovals } from "@/features/approvals/queries";
import { refreshMemory } from "@/features/memory/pools/queries";
import { noteDownload } from "@/features/provider/status";
import { applyEvents, NO_RUN, type Run } from "@/features/runs/state/applyEvent";
import { streamEvents } from "@/features/runs/state/eventStream";
import type { ExecutionEvent } from "@/shared/api/types";
import { refreshZone } from "./queries";

export type ThreadRun = Run & { reconnecting?: boolean };

export const useThreadRuns = create<Record<string, ThreadRun | undefined>>(() => ({}));

const MAY_SET_ZONE = ["profile_put", "undo_last"];
const stops = new Map<string, () => void>();

/** Follow a run from its first event, however long ago that was. Asking again changes nothing. */
export function watchRun(id: string) {
  if (stops.has(id)) return;
  const change = (next: (run: ThreadRun) => ThreadRun) =>
    useThreadRuns.setState((runs) => ({ [id]: next(runs[id] ?? NO_RUN) }));
  const stop = streamEvents(id, {
    onEvents(events) {
      change((run) => applyEvents(run, events));
      reactTo(events);
    },
    onReconnecting: (reconnecting) => change((run) => ({ ...run, reconnecting })),
    onUnknownRun: () => useThreadRuns.setState({ [id]: undefined }),
  });
  stops.set(id, stop);
}

export function stopWatching() {
  for (const stop of stops.values()) stop();
  stops.clear();
  useThreadRuns.setState({}, true);
}

function reactTo(events: ExecutionEvent[]) {
  if (events.some(({ type }) => /^APPROVAL|^EXECUTION_ERROR/.test(type))) void refreshApprovals();
  if (events.some(({ type }) => /^(MEMORY_WRITE|CONFLICT_DETECTED)$/.test(type)))
    void refreshMemory();
  if (events.some((event) => event.type === "TOOL_RESULT" && MAY_SET_ZONE.includes(event.tool)))
    void refreshZone();
  if (events.some((event) => event.type === "AGENT_WAITING" && event.reason === "download"))
    noteDownload();
}
