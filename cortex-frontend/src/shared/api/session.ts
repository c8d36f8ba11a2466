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

let changing = false;
let leaving = false;

/** Load the stored session, and end it when it expires or another tab signs out. */
export function restoreSession() {
  const stored = localStorage.getItem(TOKEN_KEY);
  if (stored && hasExpired(stored)) {
    localStorage.clear();
    useSession.setState({ expired: true });
  } else {
    useSession.setState({ token: stored, expired: sessionStorage.getItem(EXPIRED_KEY) !== null });
  }
  sessionStorage.removeItem(EXPIRED_KEY);

  setInterval(() => {
    const { token } = useSession.getState();
    if (token && hasExpired(token)) expireSession(token);
  }, EXPIRY_CHECK_MS);
  addEventListener("storage", followOtherTabs);
  addEventListener("pageshow", followOtherTabs);
}

export function startSession(token: string) {
  if (hasExpired(token)) {
    throw new Error("This computer’s clock is far ahead of the server’s. Correct it and sign in.");
  }
  localStorage.setItem(TOKEN_KEY, token);
  useSession.setState({ token, expired: false });
}

/** While `work` runs, a refused token is not reported as an expired session. */
async function deliberately<Result>(work: () => Promise<Result>) {
  changing = true;
  try {
    return await work();
  } finally {
    changing = false;
  }
}

/** Make a request that replaces this session's token, and stay signed in with the new one. */
export const renewSession = <Next extends { token: string }>(request: () => Promise<Next>) =>
  deliberately(async () => {
    const next = await request();
    startSession(next.token);
    return next;
  });

export const endSessionBy = (request: () => Promise<unknown>) =>
  deliberately(async () => {
    await request();
    forgetSession();
    startAfresh(false);
  });

/**
 * Other tabs are signed out before the request, so that they don't take its effect for an expiry.
 * With `stay`, whoever signs in next arrives at this page.
 */
export const endSessionBefore = (request: () => Promise<unknown>, stay: boolean) =>
  deliberately(async () => {
    forgetSession();
    await request();
    forgetSession(); // The page went on working meanwhile.
    startAfresh(stay);
  });

function forgetSession() {
  localStorage.clear();
  sessionStorage.clear();
}

/** Switch to a session, possibly another user's, and load `destination` afresh. */
export function replaceSession(token: string, destination: string) {
  localStorage.clear();
  localStorage.setItem(TOKEN_KEY, token);
  leaving = true;
  location.replace(destination);
}

/** End the session, unless a newer token has replaced the refused one. Returns whether it did. */
export function expireSession(refused: string | null): boolean {
  if (changing || leaving || refused !== useSession.getState().token) return false;
  const stored = localStorage.getItem(TOKEN_KEY);
  if (stored === refused) {
    localStorage.clear();
    sessionStorage.setItem(EXPIRED_KEY, "true");
  }
  startAfresh(stored !== null);
  return true;
}

function followOtherTabs() {
  const { token } = useSession.getState();
  if (!changing && localStorage.getItem(TOKEN_KEY) !== token) startAfresh(token === null);
}

/** Loading the page anew drops every store, cache and socket, so none can be overlooked. */
function startAfresh(stay: boolean) {
  if (leaving) return;
  leaving = true;
  useSession.setState({ token: null });
  if (stay) location.reload();
  else location.replace("/");
}
