/** `<script src="…/widget.js" data-chat="ID" async>` adds a button that opens a chat in a frame. */
import type { FromFrame, FromSite } from "@/shared/chat/frameMessages";
import styles from "./widget.css?inline";

const SVG = "http://www.w3.org/2000/svg";
const BUBBLE = "M7.9 20A9 9 0 1 0 4 16.1L2 22Z";
const CHEVRON = "m6 9 6 6 6-6";
/** How long a frame that has loaded may take to report. One that the browser refused never does. */
const PATIENCE_MS = 1_000;

function addWidget(script: HTMLScriptElement, chatId: string) {
  const cortex = new URL(script.src).origin;
  const frame = Object.assign(document.createElement("iframe"), { title: "Chat", hidden: true });
  const note = Object.assign(document.createElement("p"), { role: "status" });
  const panel = Object.assign(document.createElement("div"), { hidden: true });
  const { button, showOpen } = launcher();
  let ready = false;

  const tell = (message: FromSite) => frame.contentWindow?.postMessage(message, cortex);
  const tellUser = () => ready && tell({ type: "user", user: script.dataset.user || undefined });

  function enter() {
    if (!ready || panel.hidden) return;
    frame.focus();
    tell({ type: "opened" });
  }

  function setOpen(open: boolean) {
    panel.hidden = !open;
    showOpen(open);
    if (!open) return button.focus();
    if (ready) return enter();
    note.textContent = "Loading…";
    frame.remove(); // One that failed before loads afresh.
    frame.src = `${cortex}/chat/${encodeURIComponent(chatId)}#site=${encodeURIComponent(origin)}`;
    panel.append(frame);
  }

  addEventListener("message", (event: MessageEvent<FromFrame | null>) => {
    if (event.source !== frame.contentWindow || event.origin !== cortex) return;
    if (event.data?.type === "close") setOpen(false);
    if (event.data?.type !== "ready") return;
    ready = true;
    frame.hidden = false;
    note.remove();
    tellUser();
    enter();
  });
  frame.addEventListener("load", () =>
    setTimeout(() => (note.textContent = "This chat isn’t available on this site."), PATIENCE_MS),
  );
  button.addEventListener("click", () => setOpen(Boolean(panel.hidden)));
  button.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
  // A site that signs a user in or out without loading a page changes the attribute.
  new MutationObserver(tellUser).observe(script, { attributeFilter: ["data-user"] });

  panel.append(note);
  isolated().append(button, panel);
}

function launcher() {
  const button = document.createElement("button");
  const icon = button.appendChild(document.createElementNS(SVG, "svg"));
  const path = icon.appendChild(document.createElementNS(SVG, "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  button.setAttribute("aria-label", "Chat");

  function showOpen(open: boolean) {
    button.setAttribute("aria-expanded", String(open));
    path.setAttribute("d", open ? CHEVRON : BUBBLE);
  }
  showOpen(false);
  return { button, showOpen };
}

/** Out of reach of the site's CSS. Its policy may forbid a style element, but not this sheet. */
function isolated(): ShadowRoot {
  const host = document.body.appendChild(document.createElement("cortex-chat"));
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  return root;
}

const script = document.currentScript as HTMLScriptElement;
const chatId = script.dataset.chat;
if (!chatId) console.error("Cortex’s widget needs data-chat, the id of a public chat.");
else if (document.body) addWidget(script, chatId);
else addEventListener("DOMContentLoaded", () => addWidget(script, chatId));
