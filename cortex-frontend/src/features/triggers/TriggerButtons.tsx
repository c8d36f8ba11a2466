import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleDot, CircleFadingArrowUp, Code, Rocket, Zap } from "lucide-react";
import { lazy, Suspense, useEffect, useState, type ReactNode } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { Trigger } from "@/shared/api/types";
import { useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { chatOf, refreshTriggers, triggersOf } from "./queries";
import { formatUpcoming } from "./upcomingTime";

const TriggersDialog = lazy(() => import("./TriggersDialog"));
const PublishingDialog = lazy(() => import("./PublishingDialog"));
const CodeDialog = lazy(() => import("./code/CodeDialog"));

const POLL_MS = 30_000;

interface TriggerButtonsProps {
  /** What comes before publishing. */
  lead: ReactNode;
  /** More ways in. */
  children: ReactNode;
}

/** Publishing the canvas, the ways to start it from outside, and whether any is live. */
export function TriggerButtons({ lead, children }: TriggerButtonsProps) {
  const id = useCanvas((canvas) => canvas.id);
  const { data } = useQuery({
    ...triggersOf(id),
    refetchInterval: ({ state }) => (state.data?.published ? POLL_MS : false),
  });
  const [open, setOpen] = useState<"publishing" | "triggers" | "code">();
  const close = () => setOpen(undefined);
  useCommand("publishing", () => setOpen("publishing"));
  useCommand("triggers", () => setOpen("triggers"));
  useCommand("useFromCode", () => setOpen("code"));

  const published = Boolean(data?.published);
  const chatOpen = useQuery({ ...chatOf(id), enabled: published }).data?.config.enabled;
  useEffect(() => {
    if (!published) return;
    return useCanvas.subscribe((now, before) => {
      if (now.id === id && now.revision !== before.revision) void refreshTriggers();
    });
  }, [id, published]);

  return (
    <>
      <div className="mr-auto flex min-w-0 flex-wrap @max-[16rem]:hidden items-center gap-x-2 rounded-lg bg-canvas">
        <div className="flex flex-wrap items-center">
          {lead}
          <Button
            variant="quiet"
            title="Publish, or roll back"
            onClick={() => setOpen("publishing")}
          >
            <Rocket /> <span className="@max-sm:sr-only">Publishing</span>
          </Button>
          <span className="mx-1 h-4 border-l @max-md:hidden" />
          <Button variant="quiet" title="Webhook and schedules" onClick={() => setOpen("triggers")}>
            <Zap /> <span className="@max-sm:sr-only">Triggers</span>
          </Button>
          {children}
          <Button variant="quiet" title="Use from code" onClick={() => setOpen("code")}>
            <Code /> <span className="@max-sm:sr-only">Use from code</span>
          </Button>
        </div>
        {data && (data.items[0] || chatOpen || data.published?.changed) && (
          <Glance triggers={data.items} chatOpen={chatOpen} changed={data.published?.changed} />
        )}
      </div>
      <Suspense>
        {open === "publishing" && <PublishingDialog onClose={close} />}
        {open === "triggers" && <TriggersDialog onClose={close} />}
        {open === "code" && <CodeDialog onClose={close} />}
      </Suspense>
    </>
  );
}

interface GlanceProps {
  triggers: Trigger[];
  chatOpen?: boolean;
  changed?: boolean;
}

function Glance({ triggers, chatOpen, changed }: GlanceProps) {
  const live = triggers.filter(({ enabled }) => enabled);
  const liveCount = live.length + (chatOpen ? 1 : 0);
  const [next] = live
    .flatMap(({ timetable }) => timetable?.next_times ?? [])
    .sort((a, b) => Date.parse(a) - Date.parse(b));
  return (
    <div
      role="group"
      aria-label="Trigger state"
      className="flex flex-wrap items-center gap-x-3 px-2 text-sm text-muted"
    >
      {liveCount === 0 ? (
        triggers.length > 0 && "Switched off"
      ) : (
        <StatusLabel status={{ word: `${liveCount} live`, icon: CircleDot, tone: "success" }} />
      )}
      {next && <span className="@max-3xl:hidden">Next {formatUpcoming(next)}</span>}
      {triggers.some(({ problem }) => problem) && (
        <StatusLabel status={{ word: "Couldn’t start", icon: CircleAlert, tone: "error" }} />
      )}
      {changed && (
        <StatusLabel
          status={{ word: "Unpublished changes", icon: CircleFadingArrowUp, tone: "running" }}
        />
      )}
    </div>
  );
}
