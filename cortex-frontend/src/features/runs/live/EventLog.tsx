import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import { memo, useLayoutEffect, useRef, useState } from "react";
import type { ExecutionEvent } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { useRun } from "./runStore";

const ROW_HEIGHT = 22;
const SHOWN_ELSEWHERE = new Set([
  "type",
  "seq",
  "at",
  "execution_id",
  "node_id",
  "path",
  "call_id",
]);

const RECEIPT_COLOURS = {
  done: "text-success",
  failed: "text-error",
  unknown: "text-error",
  rejected: "text-muted",
};

const timeFormat = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});

export default function EventLog() {
  const events = useRun((run) => run.events);
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  const [opened, setOpened] = useState<ExecutionEvent>();

  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler is not in use
  const rows = useVirtualizer({
    count: events.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });

  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [following, events.length]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    // Rows can arrive between a scroll and its event, so only moving up means the reader has left.
    if (scrollHeight - scrollTop - clientHeight < ROW_HEIGHT) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="flex h-full font-mono text-sm">
      <div className="relative min-w-0 flex-1">
        <div
          ref={scroller}
          role="log"
          aria-live="off"
          aria-label="Raw events"
          onScroll={(event) => onScroll(event.currentTarget)}
          className="h-full overflow-y-auto"
        >
          {events.length === 0 && (
            <p className="px-4 py-2 text-muted">
              Press Run, and each event appears here as it is sent.
            </p>
          )}
          <div className="relative" style={{ height: rows.getTotalSize() }}>
            {rows.getVirtualItems().map(({ index, start }) => {
              const event = events[index];
              return (
                event && (
                  <Row
                    key={index}
                    event={event}
                    top={start}
                    open={event === opened}
                    onOpen={setOpened}
                  />
                )
              );
            })}
          </div>
        </div>
        {!following && (
          <Button
            onClick={() => setFollowing(true)}
            className="absolute right-4 bottom-3 font-sans shadow-floating"
          >
            <ArrowDown /> Follow
          </Button>
        )}
      </div>
      {opened && (
        <pre
          tabIndex={0}
          className="w-2/5 overflow-auto border-l bg-card px-4 py-2 whitespace-pre-wrap -outline-offset-2"
        >
          {JSON.stringify(opened, null, 2)}
        </pre>
      )}
    </div>
  );
}

interface RowProps {
  event: ExecutionEvent;
  top: number;
  open: boolean;
  onOpen: (event?: ExecutionEvent) => void;
}

const Row = memo(function Row({ event, top, open, onOpen }: RowProps) {
  const payload = Object.entries(event).filter(([field]) => !SHOWN_ELSEWHERE.has(field));
  return (
    <button
      aria-expanded={open}
      onClick={() => onOpen(open ? undefined : event)}
      style={{ top, height: ROW_HEIGHT }}
      className="absolute flex w-full items-center gap-4 px-4 text-left whitespace-nowrap text-muted -outline-offset-2 *:shrink-0 hover:bg-wash aria-expanded:bg-wash"
    >
      <span>{timeFormat.format(new Date(event.at))}</span>
      <span className={`w-[19ch] ${colourOf(event)}`}>{event.type}</span>
      <span className="w-[18ch] truncate text-text">{"path" in event && event.path}</span>
      <span className="min-w-0 flex-1 truncate">
        {event.type === "TOOL_RESULT"
          ? `${event.tool} ${event.status}: ${event.summary}`
          : payload.length > 0 && JSON.stringify(Object.fromEntries(payload))}
      </span>
    </button>
  );
});

function colourOf(event: ExecutionEvent): string {
  const { type } = event;
  if (type === "TOOL_RESULT") return RECEIPT_COLOURS[event.status];
  if (type === "NODE_NOTICE" && event.code === "retry") return "text-running";
  if (/ERROR|FAILED|CONFLICT/.test(type)) return "text-error";
  if (/MEMORY/.test(type)) return "text-memory";
  if (/COMPLETE|REACHED/.test(type)) return "text-success";
  if (/STARTED|ACTIVATED|WAITING|CALL/.test(type)) return "text-running";
  return "text-muted";
}
