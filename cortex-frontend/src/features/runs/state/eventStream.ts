import { subscribe } from "@/shared/api/socket";
import type { ExecutionEvent } from "@/shared/api/types";

const FLUSH_MS = 50;

interface Listener {
  /** Each event once, in order, a batch at most every 50 ms. */
  onEvents: (events: ExecutionEvent[]) => void;
  onReconnecting: (reconnecting: boolean) => void;
  onUnknownRun: () => void;
}

export const isEnding = (event: ExecutionEvent) =>
  event.type === "EXECUTION_COMPLETE" || event.type === "EXECUTION_ERROR";

/** Follow a run from its first event to its last, across dropped sockets. Returns how to stop. */
export function streamEvents(executionId: string, listener: Listener): () => void {
  let lastSeq = 0;
  let ended = false;
  let batch: ExecutionEvent[] = [];
  let flushTimer: ReturnType<typeof setTimeout> | undefined;

  function receive(event: ExecutionEvent) {
    lastSeq = event.seq;
    ended = isEnding(event);
    if (batch.push(event) === 1) flushTimer = setTimeout(flush, FLUSH_MS);
  }

  function flush() {
    const events = batch;
    batch = [];
    listener.onEvents(events);
  }

  const stop = subscribe({
    path: () => `/ws/execution/${executionId}?after=${lastSeq}`,
    onFrame: receive,
    onReconnecting: listener.onReconnecting,
    onGone: listener.onUnknownRun,
    isOver: () => ended,
  });
  return () => {
    clearTimeout(flushTimer);
    stop();
  };
}
