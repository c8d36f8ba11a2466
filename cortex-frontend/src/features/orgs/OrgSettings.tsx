import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { closeCanvas, useCanvas } from "@/features/drawing/store/canvasStore";
import { ProviderList } from "@/features/provider/ProviderList";
import { byOrg, refreshAccess, refreshOrgs } from "@/features/workspaces/queries";
import { hasRole } from "@/features/workspaces/roles";
import { chooseWorkspace } from "@/features/workspaces/workspace";
import { api } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { queryClient } from "@/shared/api/queryClient";
import type { Org } from "@/shared/api/types";
import { CANVASES_PATH } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { NameForm } from "@/shared/ui/NameForm";
import { AffectedTriggers, useTriggersOf } from "./OrgTriggers";

export function OrgSettings({ org }: { org: Org }) {
  const [, navigate] = useLocation();
  const params = byOrg(org.id);
  const [task, setTask] = useState<"leave" | "delete">();
  const [typed, setTyped] = useState("");
  const myTriggers = useTriggersOf(org.id, useQuery(me).data?.id);

  function close() {
    setTask(undefined);
    setTyped("");
  }

  function depart() {
    if (useCanvas.getState().orgId === org.id) closeCanvas();
    navigate(CANVASES_PATH, { replace: true });
    chooseWorkspace(null);
    void refreshAccess();
  }

  async function leave() {
    const path = { org_id: org.id, user_id: (await queryClient.ensureQueryData(me)).id };
    await api.DELETE("/api/orgs/{org_id}/members/{user_id}", { params: { path } });
    depart();
  }

  return (
    <>
      {hasRole(org, "admin") && (
        <Card title="Name">
          <NameForm
            label="Org name"
            name={org.name}
            save={(name) =>
              api.PATCH("/api/orgs/{org_id}", { params, body: { name } }).then(refreshOrgs)
            }
          />
        </Card>
      )}
      <ProviderList
        title="Model providers"
        description="This org’s canvases can choose these, as well as the installation’s. Memory work stays on the installation’s model."
        orgId={org.id}
        manages={hasRole(org, "admin")}
      />
      <Card
        title="Leave this org"
        description="What you made here stays. The last owner has to hand the org over first."
        action={<Button onClick={() => setTask("leave")}>Leave</Button>}
      />
      {org.role === "owner" && (
        <Card
          title="Delete this org"
          description="Its canvases, runs, memories and audit log go with it, for every member."
          action={
            <Button variant="destructive" onClick={() => setTask("delete")}>
              Delete org
            </Button>
          }
        />
      )}
      {task === "leave" && (
        <FormDialog
          destructive
          title={`Leave ${org.name}?`}
          description="You will need a new invitation to come back."
          action="Leave org"
          submit={leave}
          onClose={close}
        >
          <AffectedTriggers triggers={myTriggers} />
        </FormDialog>
      )}
      {task === "delete" && (
        <FormDialog
          destructive
          title={`Delete ${org.name}?`}
          description="Every member loses its canvases, runs and memories. This can’t be undone."
          action="Delete for good"
          incomplete={typed.trim() !== org.name}
          submit={() => api.DELETE("/api/orgs/{org_id}", { params }).then(depart)}
          onClose={close}
        >
          <TextField
            label="Type the org’s name to confirm"
            autoComplete="off"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </FormDialog>
      )}
    </>
  );
}
