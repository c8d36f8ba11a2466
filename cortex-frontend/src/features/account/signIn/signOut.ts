import { api, ApiError } from "@/shared/api/client";
import { endSessionBefore } from "@/shared/api/session";

const PATIENCE_MS = 10_000;
const UNENDED =
  "This browser is signed out, but the server could not end the session. To end it, sign in later and choose “Sign out everywhere” in Settings.";

/** End the session on the server too, so that no copy of its token works. */
export const signOut = ({ stay = false } = {}) => endSessionBefore(tellServer, stay);

async function tellServer() {
  try {
    await api.POST("/api/auth/logout", {
      keepalive: true,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch (error) {
    const hadEnded = error instanceof ApiError && error.status === 401;
    if (!hadEnded) alert(UNENDED);
  }
}
