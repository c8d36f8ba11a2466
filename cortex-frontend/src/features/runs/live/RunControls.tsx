import { FlaskConical, Play, Square } from "lucide-react";
import { ProviderPrompt } from "@/features/provider/ProviderPrompt";
import { shortcutOf, tooltipOf, useCommand } from "@/shared/commands/commands";
import { Button } from "@/shared/ui/Button";
import { Switch } from "@/shared/ui/Switch";
import { stopRun } from "../state/queries";
import { requestRun } from "./canvasRuns";
import { isOwnRunLive, useRun } from "./runStore";
import { setSharedMemory } from "./sharedMemory";

export function RunButton() {
  const live = useRun(isOwnRunLive);
  const runId = useRun((run) => run.launch?.id);
  useCommand("run", requestRun);

  // One button for both, so that keyboard focus stays put when it changes.
  return (
    <>
      <Button
        variant={live ? "secondary" : "primary"}
        title={live ? undefined : tooltipOf("run")}
        aria-disabled={live && !runId}
        onClick={() => {
          if (!live) void requestRun();
          else if (runId) void stopRun(runId);
        }}
        className="w-28 max-sm:w-18"
      >
        {live ? (
          <Square className="size-3 fill-current" />
        ) : (
          <Play className="size-3.5 fill-current" />
        )}
        {live ? "Stop" : "Run"}
        {!live && (
          <kbd aria-hidden className="font-sans text-xs font-normal opacity-70 max-sm:hidden">
            {shortcutOf("run")}
          </kbd>
        )}
      </Button>
      <ProviderPrompt verb="run" />
    </>
  );
}

export function TrialButton() {
  const live = useRun(isOwnRunLive);
  const start = () => requestRun({ trial: true });
  useCommand("trial", start);
  return (
    <Button
      title={tooltipOf("trial")}
      aria-disabled={live}
      onClick={start}
      className="aria-disabled:opacity-50 max-sm:hidden"
    >
      <FlaskConical /> Trial
    </Button>
  );
}

export function SharedMemorySwitch() {
  // It is locked during a run, and then shows how that was started.
  const checked = useRun((run) => ((isOwnRunLive(run) && run.launch) || run).sharedMemory);
  const live = useRun(isOwnRunLive);
  return (
    <div title="When off, agents neither read nor write the pool">
      <Switch label="Shared Memory" checked={checked} disabled={live} onChange={setSharedMemory} />
    </div>
  );
}
