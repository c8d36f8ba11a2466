import { useLocation } from "wouter";
import { refreshOrgs } from "@/features/workspaces/queries";
import { api, unwrap } from "@/shared/api/client";
import { orgPath } from "@/shared/navigation/paths";
import { NameDialog } from "@/shared/ui/NameDialog";

export default function NewOrgDialog({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();

  async function create(name: string) {
    const { id } = await unwrap(api.POST("/api/orgs", { body: { name } }));
    await refreshOrgs();
    navigate(orgPath(id));
  }

  return (
    <NameDialog
      title="New org"
      description="Its members have canvases and memory in common: what one’s run learns, the next one’s run knows."
      action="Create org"
      label="Org name"
      placeholder="Support team"
      save={create}
      onClose={onClose}
    />
  );
}
