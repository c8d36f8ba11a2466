/** A browser may deny storage to a frame. What is kept then lasts until the page is left. */
import { CHAT_ID } from "./requests";

function kept(name: string) {
  const key = `cortex.chat.${CHAT_ID}.${name}`;
  let inMemory = "";
  return {
    get() {
      try {
        return localStorage.getItem(key) ?? inMemory;
      } catch {
        return inMemory;
      }
    },
    set(value: string) {
      inMemory = value;
      try {
        localStorage.setItem(key, value);
      } catch {
        // It is in memory.
      }
    },
  };
}

export const anonymousToken = kept("token");

/** The last turn before "Start over". The server learns of that only with the next message. */
export const lastDismissed = kept("dismissed");
