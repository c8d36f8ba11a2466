import { Play, Square } from "lucide-react";
import { shortcutOf, tooltipOf, useCommand } from "@/shell/commands";
import { Button } from "@/ui/Button";
import { Switch } from "@/ui/Switch";
import { ProviderPrompt } from "./ProviderPrompt";
import { requestRun } from "./requestRun";
import { isOwnRunLive, useRun } from "./runStore";
import { stopRun } from "./stopRun";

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
        onClick={({ detail: clicks }) => {
          if (clicks > 1) return; // A double click would stop the run it has just started.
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

export function SharedMemorySwitch() {
  const checked = useRun((run) => run.sharedMemory);
  const live = useRun(isOwnRunLive);
  return (
    <div title="When off, agents neither read nor write the pool">
      <Switch
        label="Shared Memory"
        checked={checked}
        disabled={live}
        onChange={(sharedMemory) => useRun.setState({ sharedMemory })}
      />
    </div>
  );
}
