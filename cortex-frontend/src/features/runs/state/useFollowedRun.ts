import { useEffect, useEffectEvent, useState } from "react";
import { useThrottledCallback } from "use-debounce";
import { applyEvents, NO_RUN } from "./applyEvent";
import { streamEvents } from "./eventStream";

const NEWS_MS = 500;

/**
 * Follow a run's events without touching the run store. `onNews` is called for any event but a
 * token. With no id, it stops listening and keeps its state.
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
