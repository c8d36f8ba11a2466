import { useState } from "react";
import { useLocation } from "wouter";
import { refreshOrgs } from "@/features/workspaces/queries";
import { api, unwrap } from "@/shared/api/client";
import { orgPath } from "@/shared/navigation/paths";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";

export default function NewOrgDialog({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const [name, setName] = useState("");

  async function create() {
    const { id } = await unwrap(api.POST("/api/orgs", { body: { name: name.trim() } }));
    await refreshOrgs();
    navigate(orgPath(id));
  }

  return (
    <FormDialog
      title="New org"
      description="Its members have canvases and memory in common: what one’s run learns, the next one’s run knows."
      action="Create org"
      incomplete={!name.trim()}
      submit={create}
      onClose={onClose}
    >
      <TextField
        label="Org name"
        placeholder="Support team"
        maxLength={200}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
    </FormDialog>
  );
}
