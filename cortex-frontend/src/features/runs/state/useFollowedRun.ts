import { useEffect, useEffectEvent, useState } from "react";
import { useThrottledCallback } from "use-debounce";
import { applyEvents, NO_RUN, type Run } from "./applyEvent";
import { streamEvents } from "./eventStream";

const NEWS_MS = 500;

/**
 * Follow a run's events without touching the run store. `onNews` is called for any event but a
 * token. With no id, it stops listening and keeps its state, whose `id` says which run it is of.
 */
export function useFollowedRun(id: string | undefined, onNews = () => {}) {
  const [run, setRun] = useState<Run & { id?: string }>(NO_RUN);
  const [reconnecting, setReconnecting] = useState(false);
  const throttled = useThrottledCallback(onNews, NEWS_MS);
  const tell = useEffectEvent(() => void throttled());

  useEffect(() => {
    if (!id) return;
    let told = NO_RUN;
    return streamEvents(id, {
      onEvents(events) {
        told = applyEvents(told, events);
        setRun({ ...told, id });
        if (events.some(({ type }) => type !== "AGENT_THINKING")) tell();
      },
      onReconnecting: setReconnecting,
      onUnknownRun: () => tell(),
    });
  }, [id]);

  return { ...run, reconnecting };
}
