// @vitest-environment jsdom
import { beforeEach, expect, test, vi } from "vitest";
import { expireSession, useSession } from "@/shared/api/session";
import type { ExecutionEvent } from "@/shared/api/types";
import { event } from "@/shared/testing/fixtures";
import { streamEvents } from "./eventStream";

vi.mock(import("@/shared/api/session"), async (original) => ({
  ...(await original()),
  expireSession: vi.fn(() => true),
}));

let sockets: FakeSocket[];
const latest = () => sockets.at(-1) as FakeSocket;

class FakeSocket {
  onopen?: () => void;
  onmessage?: (message: { data: string }) => void;
  onclose?: (closing: { code: number }) => void;
  send = vi.fn();
  close = vi.fn();

  constructor(readonly url: string) {
    sockets.push(this);
  }

  deliver(...events: ExecutionEvent[]) {
    for (const each of events) this.onmessage?.({ data: JSON.stringify(each) });
  }
}

function follow() {
  const listener = { onEvents: vi.fn(), onReconnecting: vi.fn(), onUnknownRun: vi.fn() };
  const stop = streamEvents("run", listener);
  latest().onopen?.();
  return { ...listener, stop };
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
  useSession.setState({ token: "secret" });
});

test("the token is the first frame, and not part of the address", () => {
  follow();
  expect(latest().url).toBe(`ws://${location.host}/ws/execution/run?after=0`);
  expect(latest().send).toHaveBeenCalledExactlyOnceWith('{"token":"secret"}');
});

test("events that arrive together are handed over together", () => {
  const { onEvents } = follow();
  const events = [event("AGENT_THINKING"), event("AGENT_THINKING")];
  latest().deliver(...events);
  vi.advanceTimersByTime(50);
  expect(onEvents).toHaveBeenCalledExactlyOnceWith(events);
});

test.each([1000, 1006, 1013])(
  "a close with %i before the end resumes after the last event",
  (code) => {
    const { onReconnecting } = follow();
    latest().deliver(event("AGENT_THINKING", { seq: 7 }));
    latest().onclose?.({ code });
    expect(onReconnecting).toHaveBeenLastCalledWith(true);

    vi.runAllTimers();
    latest().onopen?.();
    expect(latest().url).toMatch(/after=7$/);
    expect(onReconnecting).toHaveBeenLastCalledWith(false);
  },
);

test("the last event ends the stream", () => {
  const { onEvents } = follow();
  latest().deliver(event("EXECUTION_COMPLETE"));
  latest().onclose?.({ code: 1000 });
  vi.runAllTimers();
  expect(onEvents).toHaveBeenCalledOnce();
  expect(sockets).toHaveLength(1);
});

test("a refused token ends the session, and an unknown run is reported; neither is retried", () => {
  follow();
  latest().onclose?.({ code: 4401 });
  const { onUnknownRun } = follow();
  latest().onclose?.({ code: 4404 });
  vi.runAllTimers();
  expect(expireSession).toHaveBeenCalledOnce();
  expect(onUnknownRun).toHaveBeenCalledOnce();
  expect(sockets).toHaveLength(2);
});

test("nothing is delivered or retried after stopping", () => {
  const { onEvents, stop } = follow();
  latest().deliver(event("AGENT_THINKING"));
  latest().onclose?.({ code: 1006 });
  stop();
  vi.runAllTimers();
  expect(onEvents).not.toHaveBeenCalled();
  expect(sockets).toHaveLength(1);
});
