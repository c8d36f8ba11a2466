import { afterEach, vi } from "vitest";

if (typeof window !== "undefined") {
  // What jsdom lacks and React Flow expects.
  window.matchMedia = (media) =>
    Object.assign(new EventTarget(), { media, matches: false }) as MediaQueryList;
  window.ResizeObserver = class {
    observe() {}
    unobserve() {}
    disconnect() {}
  };
  afterEach((await import("@testing-library/react")).cleanup);
}

afterEach(() => {
  vi.useRealTimers();
});
