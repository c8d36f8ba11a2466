import { useEffect, useEffectEvent, useState } from "react";
import { useThrottledCallback } from "use-debounce";
import { applyEvents, NO_RUN } from "./applyEvent";
import { streamEvents } from "./eventStream";

const NEWS_MS = 500;

/**
 * A run as its events tell it, apart from the open canvas's. `onNews` hears of anything but tokens.
 * Without an id, it stops listening and keeps what it has.
 */
export function useFollowedRun(id: string | undefined, onNews: () => void) {
  const [run, setRun] = useState(NO_RUN);
  const [reconnecting, setReconnecting] = useState(false);
  const throttled = useThrottledCallback(onNews, NEWS_MS);
  const tell = useEffectEvent(() => void throttled());

  useEffect(() => {
    if (!id) return;
    let told = NO_RUN;
    return streamEvents(id, {
      onEvents(events) {
        setRun((told = applyEvents(told, events)));
        if (events.some(({ type }) => type !== "AGENT_THINKING")) tell();
      },
      onReconnecting: setReconnecting,
      onUnknownRun: () => tell(),
    });
  }, [id]);

  return { ...run, reconnecting };
}
