import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { Trigger } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { addTrigger, useManagesTriggers } from "./actions";
import { Part } from "./Part";
import { Publication } from "./Publication";
import { triggersOf } from "./queries";
import { ScheduleCard } from "./ScheduleCard";
import { ScheduleForm } from "./ScheduleForm";
import { WebhookCard } from "./WebhookCard";
import { WebhookForm } from "./WebhookForm";

const POLL_MS = 5_000;

export default function TriggersDialog({ onClose }: { onClose: () => void }) {
  const id = useCanvas((canvas) => canvas.id);
  const inOrg = useCanvas((canvas) => canvas.orgId !== null);
  const triggers = useQuery({ ...triggersOf(id), staleTime: 0, refetchInterval: POLL_MS });
  const manages = useManagesTriggers();
  const shared = !inOrg && !manages;

  return (
    <Dialog
      wide
      title="Triggers"
      description="Start this canvas from another system, or at set times, with nobody watching."
      onClose={onClose}
    >
      {shared ? (
        <Notice>
          Only the drawing is shared with you; its triggers are its owner’s. To add your own,
          duplicate the canvas.
        </Notice>
      ) : (
        <Loaded what="The triggers" query={triggers}>
          {({ items, published }) => (
            <div className="grid grid-cols-1 gap-6">
              <div className="grid grid-cols-1 gap-2">
                <Publication
                  published={published}
                  runBy="Triggers"
                  meanwhile="Triggers run a published copy, so you can edit freely. Adding the first one publishes it."
                />
                {!manages && (
                  <Notice>Only the org’s editors can publish this canvas or add triggers.</Notice>
                )}
              </div>
              <Webhook triggers={items} />
              <Schedules triggers={items} />
            </div>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function Webhook({ triggers }: { triggers: Trigger[] }) {
  const [adding, setAdding] = useState(false);
  const [issued, setIssued] = useState<Trigger>();
  const webhook = triggers.find(({ config }) => config.kind === "webhook");
  return (
    <Part
      title="Webhook"
      description="An address that starts a run whenever something is posted to it."
      action={!webhook && <AddButton label="Add webhook" onClick={() => setAdding(true)} />}
    >
      {webhook?.config.kind === "webhook" && (
        <WebhookCard
          trigger={webhook}
          config={webhook.config}
          secret={issued?.id === webhook.id ? issued.secret : null}
          onSecret={setIssued}
        />
      )}
      {adding && (
        <WebhookForm
          save={(made) => addTrigger(made).then(setIssued)}
          onClose={() => setAdding(false)}
        />
      )}
    </Part>
  );
}

function Schedules({ triggers }: { triggers: Trigger[] }) {
  const [adding, setAdding] = useState(false);
  return (
    <Part
      title="Schedules"
      description="Runs at set times. One that was missed while Cortex was down fires when it starts."
      action={<AddButton label="Add schedule" onClick={() => setAdding(true)} />}
    >
      {triggers.map(
        (trigger) =>
          trigger.config.kind === "schedule" && (
            <ScheduleCard key={trigger.id} trigger={trigger} config={trigger.config} />
          ),
      )}
      {adding && <ScheduleForm save={addTrigger} onClose={() => setAdding(false)} />}
    </Part>
  );
}

function AddButton({ label, onClick }: { label: string; onClick: () => void }) {
  if (!useManagesTriggers()) return null;
  return (
    <Button onClick={onClick}>
      <Plus /> {label}
    </Button>
  );
}
