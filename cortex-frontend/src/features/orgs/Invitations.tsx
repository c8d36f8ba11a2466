import { useQuery } from "@tanstack/react-query";
import { InvitationList, IssuedLink } from "@/features/workspaces/InvitationList";
import { byOrg, refreshOrgs } from "@/features/workspaces/queries";
import { ROLES, rolesUpTo } from "@/features/workspaces/roles";
import { allPages, api, unwrap } from "@/shared/api/client";
import type { Role } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Select, TextField } from "@/shared/ui/Fields";
import { InlineForm } from "@/shared/ui/InlineForm";
import { Loaded } from "@/shared/ui/Loaded";

export function Invitations({ orgId }: { orgId: string }) {
  const params = byOrg(orgId);
  const pending = useQuery({
    queryKey: ["orgs", orgId, "invitations"],
    staleTime: 0,
    queryFn: () =>
      allPages((cursor) =>
        unwrap(
          api.GET("/api/orgs/{org_id}/invitations", { params: { ...params, query: { cursor } } }),
        ),
      ),
  });

  function invite(field: (name: string) => string) {
    const body = { email: field("email"), role: field("role") as Exclude<Role, "owner"> };
    return unwrap(api.POST("/api/orgs/{org_id}/members", { params, body })).finally(refreshOrgs);
  }

  function revoke(invitation_id: string) {
    const request = { params: { path: { org_id: orgId, invitation_id } } };
    return api
      .DELETE("/api/orgs/{org_id}/invitations/{invitation_id}", request)
      .finally(refreshOrgs);
  }

  return (
    <Card title="Invite someone" description="The link works once, for that address, for 7 days.">
      <InlineForm
        resets
        className="grid items-end gap-2 sm:grid-cols-[1fr_7rem_auto]"
        submit={invite}
        outcome={(issued) =>
          (issued.accepted_by.length > 0 || pending.data?.some(({ id }) => id === issued.id)) && (
            <IssuedLink issued={issued} />
          )
        }
      >
        {(busy) => (
          <>
            <TextField label="Email" name="email" type="email" autoComplete="off" required />
            <Select label="Role" name="role" defaultValue="editor">
              {rolesUpTo("admin").map((role) => (
                <option key={role} value={role}>
                  {ROLES[role].label}
                </option>
              ))}
            </Select>
            <Button type="submit" variant="primary" busy={busy} className="h-8.5">
              Invite
            </Button>
          </>
        )}
      </InlineForm>
      <Loaded what="The invitations" query={pending}>
        {(all) => <InvitationList label="Pending invitations" invitations={all} revoke={revoke} />}
      </Loaded>
    </Card>
  );
}
