import { useEffect, type ReactNode } from "react";
import { Router, type AroundNavHandler } from "wouter";
import { useSession } from "@/shared/api/session";
import { holdsUnsaved, mayDiscard } from "./unsaved";

const askFirst: AroundNavHandler = (navigate, to, options) => {
  const staysOnPage = new URL(to, location.href).pathname === location.pathname;
  if (staysOnPage || mayDiscard(document)) navigate(to, options);
};

function askBeforeUnload(event: BeforeUnloadEvent) {
  if (useSession.getState().token && holdsUnsaved(document)) event.preventDefault();
}

/** Asks before leaving a page on which a form holds text that was never sent. */
export function GuardedRouter({ children }: { children: ReactNode }) {
  useEffect(() => {
    addEventListener("beforeunload", askBeforeUnload);
    return () => removeEventListener("beforeunload", askBeforeUnload);
  }, []);
  return <Router aroundNav={askFirst}>{children}</Router>;
}
