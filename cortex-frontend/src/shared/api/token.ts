import { jwtDecode } from "jwt-decode";

/** Whether a token is past its `exp`. One that can't be read counts as expired. */
export function hasExpired(token: string): boolean {
  try {
    return (jwtDecode(token).exp ?? 0) * 1000 <= Date.now();
  } catch {
    return true;
  }
}
