import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { ProviderStatus, RoleChoice, RoleModel } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Switch } from "@/shared/ui/Switch";
import { describeChoice } from "./choices";
import { ModelPicker } from "./ModelPicker";
import { DEFAULT, modelRoles } from "./queries";

const ROLES: Record<RoleModel["role"], { title: string; does: string; follows?: true }> = {
  memory: { title: "Memory", does: "Picks out the facts to remember, and judges conflicts." },
  assistant: { title: "Assistant", does: "Writes the assistant’s replies." },
  router: {
    title: "Router",
    does: "Decides whether a message is about mail, tasks, the web or something else.",
    follows: true,
  },
  planner: {
    title: "Planner",
    does: "Turns a message with several requests into steps.",
    follows: true,
  },
  confirmation: {
    title: "Confirmation",
    does: "Reads whether a reply to a proposed action means yes, no or a change.",
    follows: true,
  },
};

const isSet = ({ provider, model, fallback }: RoleChoice) => Boolean(provider || model || fallback);

export function ModelRoles({ status }: { status: ProviderStatus }) {
  return (
    <Card
      title="Memory and the assistant"
      description="Each of these jobs can have a model of its own. Agents choose theirs on the canvas."
    >
      <Loaded what="The jobs" query={useQuery(modelRoles)}>
        {(roles) => (
          <ul className="-mb-3 divide-y border-t">
            {roles.map((saved) => (
              <Role key={saved.role} saved={saved} status={status} />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function Role({ saved, status }: { saved: RoleModel; status: ProviderStatus }) {
  const { title, does, follows } = ROLES[saved.role];
  const [editing, setEditing] = useState(false);
  const usual = saved.role === "memory" && !status.needs_choice && status.memory_model;
  return (
    <li aria-label={title} className="flex flex-wrap items-center gap-x-4 gap-y-1 py-3">
      <div className="min-w-0 flex-1 basis-72">
        <h3 className="font-semibold">{title}</h3>
        <p className="text-muted">{does}</p>
      </div>
      <div className="min-w-0 flex-1 sm:max-w-52 sm:basis-52 sm:text-right">
        {isSet(saved) ? (
          <p className="font-medium">{describeChoice(saved) || "Default"}</p>
        ) : (
          <p className="text-muted">
            {follows ? "Same as the assistant" : usual ? `Default (${usual})` : "Default"}
          </p>
        )}
        {saved.fallback && (
          <p className="text-sm text-muted">
            Falls back to {describeChoice(saved.fallback) || "the default"}
          </p>
        )}
      </div>
      <Button onClick={() => setEditing(true)}>Change</Button>
      {editing && <RoleDialog saved={saved} onClose={() => setEditing(false)} />}
    </li>
  );
}

function RoleDialog({ saved, onClose }: { saved: RoleModel; onClose: () => void }) {
  const { role, ...stored } = saved;
  const { title, does, follows } = ROLES[role];
  const [choice, setChoice] = useState<RoleChoice>(stored);
  const [following, setFollowing] = useState(Boolean(follows) && !isSet(saved));

  async function save() {
    // An empty choice would follow the assistant, so the default provider is asked for by name.
    const own = follows && !isSet(choice) ? { provider: DEFAULT } : choice;
    const body = following ? {} : own;
    await api.PUT("/api/model-roles/{role}", { params: { path: { role } }, body });
    await queryClient.invalidateQueries({ queryKey: modelRoles.queryKey });
  }

  return (
    <FormDialog
      title={`${title} model`}
      description={does}
      action="Save"
      submit={save}
      onClose={onClose}
    >
      {follows && (
        <Switch
          label="Same as the assistant"
          hint="Unless the server’s environment names a model for this job."
          checked={following}
          onChange={setFollowing}
        />
      )}
      {!following && (
        <ModelPicker
          orgId={null}
          forMemory={role === "memory"}
          value={choice}
          onChange={(change) => setChoice({ ...choice, ...change })}
        />
      )}
    </FormDialog>
  );
}
