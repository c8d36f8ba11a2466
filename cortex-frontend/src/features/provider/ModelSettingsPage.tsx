import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ProviderStatus } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Dialog } from "@/shared/ui/Dialog";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { LocalModel } from "./LocalModel";
import { ModelRoles } from "./ModelRoles";
import { OllamaOffer } from "./OllamaOffer";
import { ProviderForm } from "./ProviderForm";
import { ProviderList, ProviderRow } from "./ProviderList";
import { useKind } from "./queries";
import { forgetDefault, providerStatus } from "./status";

const SOURCES: Record<ProviderStatus["source"], string | null> = {
  saved: "chosen here",
  environment: "set by the server’s environment",
  default: null,
};

export default function ModelSettingsPage() {
  const query = useQuery({ ...providerStatus, refetchOnMount: "always" });
  return (
    <SettingsFrame>
      <Loaded what="Settings" query={query}>
        {(status) => (
          <>
            {!status.can_change && (
              <Notice>
                Only an admin of this installation can change these. An org’s admin can add
                providers in the org’s settings.
              </Notice>
            )}
            <DefaultProvider status={status} />
            <ProviderList
              title="More providers"
              description="Any agent on this installation can choose one of these instead."
              orgId={null}
              manages={status.can_change}
            />
            {status.can_change && <ModelRoles status={status} />}
          </>
        )}
      </Loaded>
    </SettingsFrame>
  );
}

function DefaultProvider({ status }: { status: ProviderStatus }) {
  const { needs_choice, can_change, model, source, local } = status;
  const kind = useKind(status.kind);
  const [task, setTask] = useState<"edit" | "forget">();
  const close = () => setTask(undefined);

  return (
    <Card title="Default provider" description="It serves everything that names no other.">
      {needs_choice && can_change && <OllamaOffer />}
      <div className="border-t pt-3">
        <ProviderRow
          title={needs_choice ? "No model chosen" : (kind?.title ?? status.kind)}
          facts={
            needs_choice
              ? ["The first run will ask for one."]
              : [model ?? "Its first listed model", SOURCES[source]]
          }
        >
          {can_change && (
            <Button onClick={() => setTask("edit")}>{needs_choice ? "Choose" : "Edit"}</Button>
          )}
          {can_change && source === "saved" && (
            <Button variant="danger" onClick={() => setTask("forget")}>
              Forget
            </Button>
          )}
        </ProviderRow>
      </div>
      {((kind?.is_local && !needs_choice) || ["preparing", "failed"].includes(local.state)) && (
        <LocalModel local={local} />
      )}
      {task === "edit" && (
        <Dialog
          title="The default provider"
          description="A change holds for everyone, from the next model call on."
          onClose={close}
        >
          <ProviderForm saved={status} onClose={close} />
        </Dialog>
      )}
      {task === "forget" && (
        <FormDialog
          destructive
          title="Forget this choice?"
          description="Its key is deleted. The default goes back to what the server’s environment sets, or else to the local model."
          action="Forget this choice"
          submit={forgetDefault}
          onClose={close}
        />
      )}
    </Card>
  );
}
