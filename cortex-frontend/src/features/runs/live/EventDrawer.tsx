import { ChevronDown, ChevronUp, SquareTerminal } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useRun } from "./runStore";

const EventLog = lazy(() => import("./EventLog"));

export function EventDrawer() {
  const [open, setOpen] = useState(false);
  const total = useRun((run) => run.events.length);
  const runId = useRun((run) => run.launch?.id);

  return (
    <section aria-label="Terminal" className="nokey relative shrink-0 border-t bg-card">
      <button
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-2 px-4 text-sm text-muted -outline-offset-2 hover:text-text"
      >
        <SquareTerminal className="size-3.5" />
        <span className="font-medium">Events</span>
        {total > 0 && (
          <span className="rounded-full bg-wash px-1.5 text-xs tabular-nums">
            {total.toLocaleString()}
          </span>
        )}
        {open ? <ChevronDown className="ml-auto" /> : <ChevronUp className="ml-auto" />}
      </button>
      {open && (
        <div className="h-50 border-t bg-canvas">
          <Suspense>
            <EventLog key={runId} />
          </Suspense>
        </div>
      )}
    </section>
  );
}
