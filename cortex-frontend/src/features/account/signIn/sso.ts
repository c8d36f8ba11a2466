/** Single sign-on: what is kept while the browser is at the identity provider. */
import { api, unwrap } from "@/shared/api/client";

const ATTEMPT_KEY = "cortex.sso";

export interface SsoAttempt {
  /** Proves that the browser that comes back is the one that left. */
  flow: string;
  destination: string;
  /** To connect the provider to the account that is signed in. */
  linking: boolean;
}

export async function leaveForSso(purpose: Omit<SsoAttempt, "flow">) {
  const { url, flow } = await unwrap(api.POST("/api/auth/sso/begin"));
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify({ ...purpose, flow }));
  location.assign(url);
}

/** Returns the stored attempt and forgets it. */
export function takeSsoAttempt(): SsoAttempt | null {
  const stored = sessionStorage.getItem(ATTEMPT_KEY);
  sessionStorage.removeItem(ATTEMPT_KEY);
  return JSON.parse(stored ?? "null");
}
