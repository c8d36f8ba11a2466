import type { LocalModelStatus } from "@/shared/api/types";
import { formatBytes } from "@/shared/format/format";
import { Notice } from "@/shared/ui/Notice";
import { ProgressBar } from "@/shared/ui/ProgressBar";

export function LocalModel({ local }: { local: LocalModelStatus }) {
  const size = local.download_bytes ? ` of ${formatBytes(local.download_bytes)}` : "";
  return (
    <div className="grid gap-3">
      <p className="text-muted">
        <b className="font-medium text-text">{local.name}</b> runs on the machine that serves
        Cortex, in about 4 GB of memory. As the default, it answers for agents and does the memory
        work too. It is small and slow: its answers are plain and sometimes wrong, and facts can
        arrive a while after a run.
        {local.state === "absent" && ` It needs one download${size}, and works offline after that.`}
      </p>
      {local.state === "preparing" && (
        <ProgressBar
          progress={
            local.progress ?? {
              label: "Preparing the model",
              done: 0,
              total: null,
              finished: false,
            }
          }
        />
      )}
      {(local.state === "installed" || local.state === "running") && (
        <Notice tone="success">Downloaded and ready.</Notice>
      )}
      {local.state === "failed" && <Notice tone="error">{local.error}</Notice>}
    </div>
  );
}
