import { WS_BASE_URL } from "./origins";
import { expireSession, useSession } from "./session";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5_000;
const CLOSED = { unauthorised: 4401, gone: 4404 };

interface Subscription<Frame> {
  /** Called again at each reconnection. */
  path: () => string;
  onFrame: (frame: Frame) => void;
  onReconnecting: (reconnecting: boolean) => void;
  /** Called when the run or canvas does not exist, or access to it has ended. */
  onGone: () => void;
  /** Frames, not the close code, mark the end: a proxy may close normally at any time. */
  isOver?: () => boolean;
}

/** Receive a socket's frames, connecting again whenever it drops. Returns how to stop. */
export function subscribe<Frame>(subscription: Subscription<Frame>): () => void {
  let socket: WebSocket;
  let retryMs = FIRST_RETRY_MS;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;

  function connect() {
    const { token } = useSession.getState();
    socket = new WebSocket(WS_BASE_URL + subscription.path());
    socket.onopen = () => {
      socket.send(JSON.stringify({ token }));
      subscription.onReconnecting(false);
    };
    socket.onmessage = ({ data }) => {
      retryMs = FIRST_RETRY_MS;
      subscription.onFrame(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (subscription.isOver?.()) return;
      if (code === CLOSED.gone) return subscription.onGone();
      if (code === CLOSED.unauthorised && expireSession(token)) return;
      subscription.onReconnecting(true);
      retryTimer = setTimeout(connect, retryMs);
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    };
  }

  connect();
  return () => {
    clearTimeout(retryTimer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  };
}
