import { select } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { nodeSelector, showWholeGraph } from "@/features/drawing/store/viewRequests";
import { useRun } from "@/features/runs/live/runStore";
import { shortcutOf } from "@/shared/commands/commands";

export interface Step {
  title: string;
  text: string;
  /** Selectors. The first one on screen is highlighted. With none, the card is centred. */
  targets: string[];
  /** Prepares the canvas for this step. */
  enter?: () => void;
  task?: {
    text: string;
    /** The task is done when this changes to something true. */
    sign: () => unknown;
  };
}

const RUN = '[data-tour="run"]';
const SUMMARY = '[aria-label="Run summary"]';

const latestRun = () => useRun.getState().launch?.id;

function clearView() {
  select(null);
  showWholeGraph();
}

export const STEPS: Step[] = [
  {
    title: "Welcome to Cortex",
    text: "This pipeline answers a billing complaint. In two minutes you will run it, and see what shared memory adds. Everything stays usable as you go.",
    targets: [],
  },
  {
    title: "A run starts at the trigger",
    text: "It holds the input, any files, and whom the run is about. Solid lines carry text from one node to the next.",
    targets: [nodeSelector("start")],
    enter: clearView,
  },
  {
    title: "Agents do the work",
    text: "Each follows a prompt of its own. Those that don’t wait for each other run at the same time.",
    targets: [nodeSelector("triage")],
    enter: clearView,
    task: {
      text: "Select the Triage agent.",
      sign: () => useCanvas.getState().nodes.some((it) => it.selected && it.type === "agent"),
    },
  },
  {
    title: "Edit in the inspector",
    text: "Here are an agent’s prompt, model and connections. Changes save by themselves, and can be undone.",
    targets: ['[aria-label="Inspector"]', nodeSelector("triage")],
    enter() {
      if (!useCanvas.getState().nodes.some((node) => node.selected)) select("triage");
    },
  },
  {
    title: "The pool is what they share",
    text: "Along the dashed lines, agents recall facts before they answer and store what they learn. This pool already knows the customer and the refund policy.",
    targets: [nodeSelector("pool")],
    enter: clearView,
  },
  {
    title: "Run the pipeline",
    text: "The customer writes only “I was charged twice.” If no model is chosen yet, Cortex asks for one first.",
    targets: [RUN],
    task: { text: "Press Run.", sign: latestRun },
  },
  {
    title: "The reply comes from memory",
    text: "Resolution waits for the other two, then replies. Look for the order number and the amount: the customer gave neither.",
    targets: [SUMMARY, nodeSelector("resolution")],
  },
  {
    title: "Now take the memory away",
    text: "With this switch off, the same agents run in the same order, but nobody reads or writes the pool.",
    targets: ['[data-tour="shared-memory"]'],
    task: { text: "Turn Shared Memory off.", sign: () => !useRun.getState().sharedMemory },
  },
  {
    title: "Run it again",
    text: "The message and the prompts are the same as before.",
    targets: [RUN],
    task: { text: "Press Run.", sign: latestRun },
  },
  {
    title: "See the difference",
    text: "Without the pool, the agents know only what the customer wrote. Compare, beside Run, does both runs at once for any input.",
    targets: [SUMMARY, nodeSelector("reply")],
  },
  {
    title: "Build your own",
    text: `Drag in agents, branches, approvals and loops. ${shortcutOf("palette")} finds anything, and ? lists the shortcuts. The account menu brings this tour back.`,
    targets: ['[aria-label="Node palette"]'],
  },
];
