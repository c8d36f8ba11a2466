/** The trip to the identity provider and back. */
import { api, unwrap } from "@/shared/api/client";

const TRIP_KEY = "cortex.sso";

export interface Trip {
  /** Proves that the browser that comes back is the one that left. */
  flow: string;
  destination: string;
  /** To connect the provider to the account that is signed in. */
  linking: boolean;
}

export async function depart(purpose: Omit<Trip, "flow">) {
  const { url, flow } = await unwrap(api.POST("/api/auth/sso/begin"));
  sessionStorage.setItem(TRIP_KEY, JSON.stringify({ ...purpose, flow }));
  location.assign(url);
}

/** It can be taken only once. */
export function takeTrip(): Trip | null {
  const stored = sessionStorage.getItem(TRIP_KEY);
  sessionStorage.removeItem(TRIP_KEY);
  return JSON.parse(stored ?? "null");
}
