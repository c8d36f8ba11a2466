import { useErasures } from "@/features/memory/pools/erasures";
import type { ExecutionEvent, RunMemory } from "@/shared/api/types";
import { createReplaceable } from "@/shared/ui/replaceableStore";
import { applyEvents, NO_RUN, type Run } from "../state/applyEvent";

/** What a run was started with. */
export interface Launch {
  id: string;
  sharedMemory: boolean;
  trial?: boolean;
  /** The canvas's revision. Unknown for a run picked up after a reload. */
  revision?: number;
  /** Who started it, if that was someone else. */
  by?: string;
  conversationId?: string | null;
  /** The chat's message. Unknown for a run picked up after a reload. */
  turn?: { input: string; subject: string | null };
}

interface RunState extends Run {
  canvasId: string;
  /** The switch, which applies to the next run. */
  sharedMemory: boolean;
  launch?: Launch;
  /** The last reply from this revision with Shared Memory set the other way. */
  contrast?: string;
  events: ExecutionEvent[];
  /** The facts and conflicts that came after the last event. */
  late: ExecutionEvent[];
  /** The latest report on a run that ended before it had learned everything. */
  learned?: RunMemory;
  reconnecting: boolean;
  summaryOpen: boolean;
}

export const BLANK_RUN = {
  ...NO_RUN,
  launch: undefined,
  contrast: undefined,
  events: [],
  late: [],
  learned: undefined,
  reconnecting: false,
  summaryOpen: true,
};

/** What is happening. Kept apart from the canvas store so that tokens never touch the graph. */
export const useRun = createReplaceable<RunState>(() => ({
  ...BLANK_RUN,
  canvasId: "",
  sharedMemory: true,
}));

export const isLive = ({ status }: Run) => ["starting", "running", "waiting"].includes(status);

export const isTrial = ({ launch }: RunState) => launch?.trial ?? false;

/** Watching someone else's run keeps nobody from starting their own. */
export const isOwnRunLive = (run: RunState) => isLive(run) && !run.launch?.by;

/** A sub-pipeline or loop needs a person when anything inside it does. */
export function statusAt({ nodes, approvals }: Run, path: string) {
  const asks = approvals.some((approval) => approval.path.startsWith(`${path}/`));
  return asks ? "asking" : nodes.get(path)?.status;
}

export function receiveEvents(events: ExecutionEvent[]) {
  useRun.setState((run) => ({
    ...applyEvents(run, events),
    events: run.events.concat(events),
  }));
}

export function receiveLate(events: ExecutionEvent[], learned: RunMemory) {
  useRun.setState((run) => ({
    ...applyEvents(run, events),
    late: run.late.concat(events),
    learned,
  }));
}

/** Drop the run when the canvas next opens, as it may quote erased text or belong elsewhere. */
export const forgetRun = () => useRun.setState({ canvasId: "" });

useErasures.subscribe(forgetRun);
