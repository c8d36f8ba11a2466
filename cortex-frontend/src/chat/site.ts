/** The site whose widget shows this page, if any. */
import type { FromFrame, FromSite } from "@/shared/chat/frameMessages";

const site = parent === window ? null : new URLSearchParams(location.hash.slice(1)).get("site");

export const inWidget = site !== null;

function tell(message: FromFrame) {
  if (site) parent.postMessage(message, site);
}

export const closeWidget = () => tell({ type: "close" });

/** Calls `onUser` once it is known whom the site has signed in, and whenever that changes. */
export function greetSite(onUser: (token?: string) => void) {
  if (!site) return onUser();
  addEventListener("message", ({ source, origin, data }: MessageEvent<FromSite | null>) => {
    if (source !== parent || origin !== site) return;
    if (data?.type === "user") onUser(data.user);
    if (data?.type === "opened") document.querySelector("textarea")?.focus();
  });
  addEventListener(
    "keydown",
    (event) => event.key === "Escape" && !event.isComposing && closeWidget(),
  );
  tell({ type: "ready" });
}
