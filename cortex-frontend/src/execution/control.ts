/** Starting, stopping and picking up the runs of the open canvas. */
import { api, ApiError, messageOf, unwrap } from "@/api/client";
import { flushCanvas } from "@/canvas/autosave";
import { useCanvas } from "@/canvas/canvasStore";
import { closeConflictPanel } from "@/conflicts/onCanvas";
import { toast } from "@/ui/toasts";
import { streamEvents } from "./eventStream";
import { reactTo } from "./reactions";
import { BLANK_RUN, isLive, receiveEvents, useRun, type Launch } from "./runStore";

let stopFollowing: (() => void) | undefined;

export async function startRun() {
  const before = useRun.getState();
  const { canvasId, sharedMemory } = before;
  if (isLive(before)) return;
  const stillOpen = () => useRun.getState().canvasId === canvasId;

  useRun.setState({ ...BLANK_RUN, status: "starting" });
  useCanvas.setState({ problems: [] });
  try {
    if (!(await flushCanvas())) throw new Error("The canvas has to be saved first.");
    const { revision } = useCanvas.getState();
    const body = { canvas_id: canvasId, shared_memory: sharedMemory };
    const { execution_id: id } = await unwrap(api.POST("/api/execution/start", { body }));
    if (!stillOpen()) return;

    follow({ id, sharedMemory, revision });
    const { launch, ending, contrast } = before;
    if (launch?.revision === revision) {
      const reply = ending?.type === "EXECUTION_COMPLETE" ? ending.output : undefined;
      useRun.setState({ contrast: launch.sharedMemory === sharedMemory ? contrast : reply });
    }
  } catch (error) {
    if (!stillOpen()) return;
    useRun.setState(before, true);
    if (error instanceof ApiError && error.code === "invalid_graph") {
      useCanvas.setState({ problems: error.problems });
    } else {
      toast({ tone: "error", title: "The run didn’t start", detail: messageOf(error) });
    }
  }
}

/** Ask the server to stop. The run's last event reports that it has. */
export async function stopRun(id: string) {
  try {
    await api.POST("/api/execution/{execution_id}/cancel", {
      params: { path: { execution_id: id } },
    });
  } catch (error) {
    toast({ tone: "error", title: "The run didn’t stop", detail: messageOf(error) });
  }
}

/** Turn to a canvas, and rejoin its latest run if that is still going. */
export async function showRunsOf(canvasId: string) {
  if (useRun.getState().canvasId === canvasId) return;
  stopFollowing?.();
  closeConflictPanel();
  useRun.setState({ ...useRun.getInitialState(), canvasId }, true);

  try {
    const query = { canvas_id: canvasId, limit: 1 };
    const [latest] = (await unwrap(api.GET("/api/execution", { params: { query } }))).items;
    const run = useRun.getState();
    if (!latest || latest.summary || run.canvasId !== canvasId || run.status !== "idle") return;
    follow({ id: latest.id, sharedMemory: latest.shared_memory });
  } catch (error) {
    toast({
      tone: "error",
      title: "Couldn’t check for a run in progress",
      detail: messageOf(error),
    });
  }
}

function follow(launch: Launch) {
  stopFollowing?.();
  useRun.setState({ status: "starting", launch, sharedMemory: launch.sharedMemory });
  stopFollowing = streamEvents(launch.id, {
    onEvents(events) {
      receiveEvents(events);
      reactTo(events);
    },
    onReconnecting: (reconnecting) => useRun.setState({ reconnecting }),
    onUnknownRun() {
      stopFollowing?.();
      useRun.setState(BLANK_RUN);
      toast({ tone: "error", title: "This run no longer exists" });
    },
  });
}
