/** Starting and picking up the runs of the open canvas. */
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { firstOfKind, useCanvas } from "@/features/drawing/store/canvasStore";
import { closeConflictPanel } from "@/features/memory/conflicts/canvasConflicts";
import { hasPendingWork } from "@/features/memory/pools/pendingWork";
import { withProvider } from "@/features/provider/withProvider";
import { api, ApiError, unwrap } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { queryClient } from "@/shared/api/queryClient";
import { byRun } from "@/shared/api/runs";
import type { Execution, Problem } from "@/shared/api/types";
import { browserZone } from "@/shared/format/timeZones";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { isEnding, streamEvents } from "../state/eventStream";
import { fetchRunMemory } from "../state/queries";
import { reactToEvents } from "./eventEffects";
import { pollLearning } from "./pollLearning";
import { BLANK_RUN, isLive, isOwnRunLive, receiveEvents, useRun, type Launch } from "./runStore";
import { sharesMemory } from "./sharedMemory";

export type StartedRun = Pick<
  Execution,
  "id" | "user_id" | "started_by" | "shared_memory" | "trial"
> &
  Partial<Pick<Execution, "conversation_id">>;

interface ChatMessage {
  input: string;
  subject: string | null;
  conversation_id: string;
}

let stopFollowing: (() => void) | undefined;
/** The ids of the runs that have already been considered for showing. */
const offered = new Set<string>();

export async function requestRun({ trial = false } = {}) {
  if (!isOwnRunLive(useRun.getState())) await withProvider(() => startRun(undefined, trial));
}

/** Returns whether it started. */
export function startRun(turn?: ChatMessage, trial = false) {
  const { canvasId, sharedMemory } = useRun.getState();
  const body = {
    canvas_id: canvasId,
    shared_memory: sharedMemory,
    time_zone: browserZone(),
    trial,
    ...turn,
  };
  return launchRun({ sharedMemory, trial, conversationId: turn?.conversation_id, turn }, () =>
    unwrap(api.POST("/api/execution/start", { body })),
  );
}

/** Run again on the canvas as it is now, reusing the answers that nothing has affected. */
export function retryRun({ id, sharedMemory, trial, conversationId, turn }: Launch) {
  const params = byRun(id);
  return launchRun({ sharedMemory, trial, conversationId, turn }, () =>
    unwrap(api.POST("/api/execution/{execution_id}/retry", { params })),
  );
}

async function launchRun(
  { sharedMemory, trial, conversationId, turn }: Omit<Launch, "id" | "revision" | "by">,
  request: () => Promise<{ execution_id: string }>,
): Promise<boolean> {
  if (isOwnRunLive(useRun.getState())) return false;
  if (useRun.getState().launch?.by) leaveRun();
  const before = useRun.getState();
  const stillOpen = () => useRun.getState().canvasId === before.canvasId;

  useRun.setState({ ...BLANK_RUN, status: "starting" });
  useCanvas.setState({ problems: [], refused: false });
  try {
    await saveFirst();
    const { revision } = useCanvas.getState();
    const { execution_id: id } = await request();
    if (!stillOpen()) return true;

    follow({ id, sharedMemory, trial, revision, conversationId, turn });
    const { launch, ending, contrast } = before;
    // A turn has an input of its own, so its reply is no contrast to another's.
    if (launch?.revision === revision && !conversationId && !launch.conversationId) {
      const reply = ending?.type === "EXECUTION_COMPLETE" ? ending.output : undefined;
      useRun.setState({ contrast: launch.sharedMemory === sharedMemory ? contrast : reply });
    }
    return true;
  } catch (error) {
    if (!stillOpen()) return false;
    useRun.setState(before, true);
    const problems = problemsIn(error);
    if (problems.length > 0) useCanvas.setState({ problems, refused: true });
    else toastFailure("The run didn’t start")(error);
    return false;
  }
}

export function problemsIn(error: unknown): Problem[] {
  if (!(error instanceof ApiError)) return [];
  if (error.code !== "no_vision_model") return error.problems;
  const trigger = firstOfKind(useCanvas.getState(), "trigger");
  return [{ message: error.message, node_ids: trigger ? [trigger.id] : [] }];
}

/** Stop showing the run, which goes on. */
export function leaveRun() {
  stopFollowing?.();
  useRun.setState(BLANK_RUN);
}

/** Switch to a canvas, and follow its latest run if that is still going or still learning. */
export async function showRunsOf(canvasId: string) {
  if (useRun.getState().canvasId === canvasId) return;
  stopFollowing?.();
  closeConflictPanel();
  useRun.setState(
    { ...useRun.getInitialState(), canvasId, sharedMemory: sharesMemory(canvasId) },
    true,
  );

  try {
    const query = { canvas_id: canvasId, standalone: true, limit: 1 };
    const [latest] = (await unwrap(api.GET("/api/execution", { params: { query } }))).items;
    if (!latest || (await isOver(latest))) return;
    const launch = await launchOf(latest);
    const run = useRun.getState();
    if (run.canvasId === canvasId && run.status === "idle") follow(launch);
  } catch (error) {
    toastFailure("Couldn’t check for a run in progress")(error);
  }
}

const isOver = async ({ id, summary }: Pick<Execution, "id" | "summary">) =>
  summary !== null && !(hasPendingWork(summary) && hasPendingWork(await fetchRunMemory(id)));

/** Show the newest org run not seen before, unless the run on screen is still busy. */
export async function offerRuns(runs: StartedRun[]) {
  const { canvasId } = useRun.getState();
  const fresh = runs.find(({ id }) => !offered.has(id));
  for (const { id } of runs) offered.add(id);
  if (!fresh) return;
  const launch = await launchOf(fresh);
  const run = useRun.getState();
  const occupied = isOwnRunLive(run) || (isLive(run) && run.status !== "waiting");
  if (run.canvasId === canvasId && run.launch?.id !== launch.id && !occupied) follow(launch);
}

async function launchOf(run: StartedRun): Promise<Launch> {
  const user = await queryClient.ensureQueryData(me).catch(() => undefined);
  const by = user?.id === run.user_id ? undefined : run.started_by;
  return {
    id: run.id,
    sharedMemory: run.shared_memory,
    trial: run.trial,
    by,
    conversationId: run.conversation_id,
  };
}

function follow(launch: Launch) {
  stopFollowing?.();
  offered.add(launch.id);
  useRun.setState({ ...BLANK_RUN, status: "starting", launch });
  // A run joined midway first replays its old events, which should raise no toasts.
  let areNews = launch.revision !== undefined;
  stopFollowing = streamEvents(launch.id, {
    onEvents(events) {
      receiveEvents(events);
      reactToEvents(events, areNews);
      if (events.some((event) => isEnding(event) && hasPendingWork(event.summary)))
        void pollLearning(areNews);
      areNews = true;
    },
    onReconnecting: (reconnecting) => useRun.setState({ reconnecting }),
    onUnknownRun() {
      leaveRun();
      toast({ tone: "error", title: "This run no longer exists" });
    },
  });
}
