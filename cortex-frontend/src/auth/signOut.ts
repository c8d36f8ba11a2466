import { api, ApiError, messageOf } from "@/api/client";
import { endSessionBy } from "./session";

const UNENDED = "The server could not end this session. Sign out of this browser all the same?";

/** End the session on the server, so that no copy of its token works, and then in this browser. */
export async function signOut({ stay = false } = {}) {
  try {
    await endSessionBy(() => api.POST("/api/auth/logout"), { stay });
  } catch (error) {
    const hadEnded = error instanceof ApiError && error.status === 401;
    if (hadEnded || confirm(`${messageOf(error)}\n\n${UNENDED}`))
      await endSessionBy(() => Promise.resolve(), { stay });
  }
}
