import { WS_BASE_URL } from "@/api/origins";
import type { ExecutionEvent } from "@/api/types";
import { expireSession, useSession } from "@/auth/session";

const FLUSH_MS = 50;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;
const CLOSED = { unauthorised: 4401, unknownRun: 4404 };

interface Listener {
  /** Each event once, in order, a batch at most every 50 ms. */
  onEvents: (events: ExecutionEvent[]) => void;
  onReconnecting: (reconnecting: boolean) => void;
  onUnknownRun: () => void;
}

/** Follow a run from its first event to its last, across dropped sockets. Returns how to stop. */
export function streamEvents(executionId: string, listener: Listener): () => void {
  let socket: WebSocket;
  let lastSeq = 0;
  let ended = false;
  let batch: ExecutionEvent[] = [];
  let retryMs = FIRST_RETRY_MS;
  let flushTimer: ReturnType<typeof setTimeout> | undefined;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;

  function connect() {
    socket = new WebSocket(`${WS_BASE_URL}/ws/execution/${executionId}?after=${lastSeq}`);
    socket.onopen = () => {
      socket.send(JSON.stringify({ token: useSession.getState().token }));
      listener.onReconnecting(false);
    };
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => closed(code);
  }

  function receive(event: ExecutionEvent) {
    lastSeq = event.seq;
    ended = event.type === "EXECUTION_COMPLETE" || event.type === "EXECUTION_ERROR";
    retryMs = FIRST_RETRY_MS;
    if (batch.push(event) === 1) flushTimer = setTimeout(flush, FLUSH_MS);
  }

  function flush() {
    const events = batch;
    batch = [];
    listener.onEvents(events);
  }

  // The last event, not the close code, marks the end: a proxy may close normally at any time.
  function closed(code: number) {
    if (ended) return;
    if (code === CLOSED.unauthorised) return expireSession();
    if (code === CLOSED.unknownRun) return listener.onUnknownRun();
    listener.onReconnecting(true);
    retryTimer = setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }

  connect();
  return () => {
    clearTimeout(flushTimer);
    clearTimeout(retryTimer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  };
}
