import { create } from "zustand";
import { hasExpired } from "./token";

const TOKEN_KEY = "cortex.token";
const EXPIRED_KEY = "cortex.expired";
// Polled, because one long timer would stand still while the computer sleeps.
const EXPIRY_CHECK_MS = 1_000;

interface Session {
  token: string | null;
  /** The last session ran out, rather than being ended by its owner. */
  expired: boolean;
}

export const useSession = create<Session>(() => ({ token: null, expired: false }));

/** Take up the stored session, and keep this tab in step with the clock and with other tabs. */
export function restoreSession() {
  const stored = localStorage.getItem(TOKEN_KEY);
  if (stored && hasExpired(stored)) {
    localStorage.clear();
    useSession.setState({ expired: true });
  } else {
    useSession.setState({ token: stored, expired: sessionStorage.getItem(EXPIRED_KEY) !== null });
  }
  sessionStorage.clear();

  setInterval(() => {
    const { token } = useSession.getState();
    if (token && hasExpired(token)) expireSession();
  }, EXPIRY_CHECK_MS);
  addEventListener("storage", followOtherTabs);
  addEventListener("pageshow", followOtherTabs);
}

export function startSession(token: string) {
  localStorage.setItem(TOKEN_KEY, token);
  useSession.setState({ token, expired: false });
}

export function endSession() {
  localStorage.clear();
  startAfresh();
}

export function expireSession() {
  sessionStorage.setItem(EXPIRED_KEY, "true");
  endSession();
}

function followOtherTabs() {
  if (localStorage.getItem(TOKEN_KEY) !== useSession.getState().token) startAfresh();
}

/** Loading the page anew drops every store, cache and socket, so none can be overlooked. */
function startAfresh() {
  useSession.setState({ token: null });
  location.replace("/");
}
