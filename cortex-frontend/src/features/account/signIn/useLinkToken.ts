import { useEffect } from "react";
import { useLocationProperty } from "wouter/use-browser-location";

const read = (): string => location.hash.slice(1) || history.state?.token || "";

/** The token after a link's `#`. It is moved into the history state, which survives a reload. */
export function useLinkToken(): string {
  const token = useLocationProperty(read);
  const showing = useLocationProperty(() => location.hash);
  useEffect(() => {
    if (showing) history.replaceState({ token }, "", location.pathname);
  }, [token, showing]);
  return token;
}
