import { useMutation, useQuery } from "@tanstack/react-query";
import { Cpu } from "lucide-react";
import { api, unwrap } from "@/shared/api/client";
import type { ProviderStatus } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { LocalModel } from "./LocalModel";
import { ProviderForm } from "./ProviderForm";
import { PROVIDER_NAMES, providerStatus, setProviderStatus } from "./status";

const SOURCES: Record<ProviderStatus["source"], string> = {
  saved: "chosen here",
  environment: "set by the server’s environment",
  default: "the default",
};

export default function ModelSettingsPage() {
  const query = useQuery({ ...providerStatus, refetchOnMount: "always" });
  return (
    <SettingsFrame>
      <p className="text-muted">
        One model provider serves everyone on this installation. Changes need no restart.
      </p>
      <Loaded what="Settings" query={query}>
        {(status) => <Provider status={status} />}
      </Loaded>
    </SettingsFrame>
  );
}

function Provider({ status }: { status: ProviderStatus }) {
  const forget = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/provider")),
    onSuccess: setProviderStatus,
  });

  return (
    <>
      <section
        aria-label="In use"
        className="flex items-center gap-3 rounded-xl border bg-card px-5 py-4 shadow-card"
      >
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-wash">
          <Cpu />
        </span>
        <div className="min-w-0 flex-1">
          <p className="font-semibold">
            {status.needs_choice ? "No model chosen" : PROVIDER_NAMES[status.kind]}
          </p>
          <p className="text-muted">
            {status.needs_choice
              ? "The first run will ask for one."
              : `${status.model ?? "Its first listed model"},  ${SOURCES[status.source]}`}
          </p>
        </div>
        {status.can_change && status.source === "saved" && (
          <Button
            busy={forget.isPending}
            title="Return to what the server’s environment sets"
            onClick={() => forget.mutate()}
          >
            Forget this choice
          </Button>
        )}
      </section>
      {forget.error && <Notice tone="error">{forget.error.message}</Notice>}

      <section
        aria-label="Model provider"
        className="grid gap-4 rounded-xl border bg-card p-5 shadow-card"
      >
        <h2 className="text-lg font-semibold">Model provider</h2>
        {status.can_change ? (
          // Forgetting the choice starts the form afresh.
          <ProviderForm key={forget.isSuccess ? forget.submittedAt : 0} status={status} />
        ) : (
          <>
            <Notice>Only an admin of this installation can change the provider.</Notice>
            {status.kind === "local" && <LocalModel local={status.local} />}
          </>
        )}
      </section>
    </>
  );
}
