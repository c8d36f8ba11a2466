import { useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useEffect } from "react";
import { HttpSettings } from "@/features/integrations/HttpSettings";
import { allOrgs } from "@/features/workspaces/queries";
import { hasRole } from "@/features/workspaces/roles";
import { chooseWorkspace } from "@/features/workspaces/workspace";
import type { Org } from "@/shared/api/types";
import { CANVASES_PATH, orgPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { AuditLog } from "./AuditLog";
import { Invitations } from "./Invitations";
import { Members } from "./Members";
import { OrgSettings } from "./OrgSettings";
import { OrphanedTriggers } from "./OrgTriggers";

export default function OrgPage({ id, section }: { id: string; section?: string }) {
  const orgs = useQuery(allOrgs);
  const org = orgs.data?.find((one) => one.id === id);
  if (org) return <Panel org={org} section={section} />;
  return (
    <Loaded what="This org" query={orgs}>
      {() => (
        <EmptyState title="No such org" action={<CanvasesLink />}>
          It was deleted, or you aren’t a member.
        </EmptyState>
      )}
    </Loaded>
  );
}

function Panel({ org, section }: { org: Org; section?: string }) {
  const manages = hasRole(org, "admin");
  const base = orgPath(org.id);
  const tabs = [
    { href: base, label: "Members" },
    ...(manages ? [{ href: `${base}/audit`, label: "Audit log" }] : []),
    { href: `${base}/integrations`, label: "Integrations" },
    { href: `${base}/settings`, label: "Settings" },
  ];
  useEffect(() => chooseWorkspace(org.id), [org.id]);

  return (
    <SettingsFrame title={org.name} tabs={tabs} action={<CanvasesLink />}>
      {section === "settings" ? (
        <OrgSettings org={org} />
      ) : section === "integrations" ? (
        <HttpSettings orgId={org.id} manages={manages} />
      ) : section === "audit" && manages ? (
        <AuditLog orgId={org.id} />
      ) : (
        <>
          {manages && <OrphanedTriggers orgId={org.id} />}
          {manages && <Invitations orgId={org.id} />}
          <Members org={org} />
        </>
      )}
    </SettingsFrame>
  );
}

function CanvasesLink() {
  return (
    <ButtonLink href={CANVASES_PATH}>
      <Workflow /> Canvases
    </ButtonLink>
  );
}
