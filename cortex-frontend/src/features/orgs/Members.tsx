import { useMutation, useQuery } from "@tanstack/react-query";
import { Crown, Ellipsis, UserMinus } from "lucide-react";
import { useState } from "react";
import { byOrg, refreshAccess } from "@/features/workspaces/queries";
import { hasRole, ROLES, rolesUpTo } from "@/features/workspaces/roles";
import { allPages, api, unwrap } from "@/shared/api/client";
import { displayName, me } from "@/shared/api/me";
import type { Member, Org, Role } from "@/shared/api/types";
import { Avatar } from "@/shared/ui/Avatar";
import { Card } from "@/shared/ui/Card";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { Tag } from "@/shared/ui/Tag";
import { toastFailure } from "@/shared/ui/toasts";
import { AffectedTriggers, useTriggersOf } from "./OrgTriggers";

const MEMBER = "/api/orgs/{org_id}/members/{user_id}";
const LEGEND = Object.values(ROLES)
  .map(({ label, can }) => `${label}s ${can}.`)
  .join(" ");

export function Members({ org }: { org: Org }) {
  const members = useQuery({
    queryKey: ["orgs", org.id, "members"],
    staleTime: 0,
    queryFn: () =>
      allPages((cursor) =>
        unwrap(
          api.GET("/api/orgs/{org_id}/members", {
            params: { ...byOrg(org.id), query: { cursor } },
          }),
        ),
      ),
  });
  return (
    <Card title="Members" description={LEGEND}>
      <Loaded what="The members" query={members}>
        {(all) => (
          <ul className="-mb-2 divide-y border-t">
            {all.map((member) => (
              <MemberRow key={member.user_id} org={org} member={member} />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function MemberRow({ org, member }: { org: Org; member: Member }) {
  const { user_id } = member;
  const params = { path: { org_id: org.id, user_id } };
  const name = displayName(member);
  const isMe = useQuery(me).data?.id === user_id;
  const manageable = hasRole(org, "admin") && hasRole(org, member.role);
  const [task, setTask] = useState<"remove" | "demote" | "transfer">();
  const triggers = useTriggersOf(org.id, user_id);
  const close = () => setTask(undefined);
  const change = useMutation({
    mutationFn: (role: Role) => api.PATCH(MEMBER, { params, body: { role } }),
    scope: { id: `role:${user_id}` }, // Arrow keys pass through several roles, in order.
    onSettled: refreshAccess,
    onError: toastFailure("The role wasn’t changed"),
  });
  const transfer = () =>
    api.POST("/api/orgs/{org_id}/transfer", { params: byOrg(org.id), body: { user_id } });

  return (
    <li className="flex min-h-14 items-center gap-3">
      <Avatar name={name} />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2 font-medium">
          <span className="truncate">{name}</span> {isMe && <Tag>You</Tag>}
        </p>
        {member.name && <p className="truncate text-sm text-muted">{member.email}</p>}
      </div>
      {manageable ? (
        <select
          aria-label={`Role of ${name}`}
          className="control h-8 w-26 py-0"
          value={change.isPending ? change.variables : member.role}
          onChange={({ target }) =>
            target.value === "viewer" && triggers.length > 0
              ? setTask("demote")
              : change.mutate(target.value as Role)
          }
        >
          {rolesUpTo(org.role).map((role) => (
            <option key={role} value={role}>
              {ROLES[role].label}
            </option>
          ))}
        </select>
      ) : (
        <span className="w-26 px-2.75 text-muted">{ROLES[member.role].label}</span>
      )}
      <div className="-mx-1 w-8">
        {manageable && !isMe && (
          <Menu label={`Actions for ${name}`} align="end" width={208} trigger={<Ellipsis />}>
            {org.role === "owner" && (
              <MenuItem onClick={() => setTask("transfer")}>
                <Crown className="text-muted" /> Transfer ownership
              </MenuItem>
            )}
            <MenuItem className="text-error" onClick={() => setTask("remove")}>
              <UserMinus /> Remove from org
            </MenuItem>
          </Menu>
        )}
      </div>
      {task === "remove" && (
        <FormDialog
          destructive
          title={`Remove ${name}?`}
          description={`They lose access to ${org.name} at once, and invitations that they sent are withdrawn. What they made here stays.`}
          action="Remove"
          submit={() => api.DELETE(MEMBER, { params }).then(refreshAccess)}
          onClose={close}
        >
          <AffectedTriggers triggers={triggers} canTakeOver />
        </FormDialog>
      )}
      {task === "demote" && (
        <FormDialog
          title={`Make ${name} a viewer?`}
          description="Viewers can’t run canvases."
          action="Make viewer"
          submit={() => api.PATCH(MEMBER, { params, body: { role: "viewer" } }).then(refreshAccess)}
          onClose={close}
        >
          <AffectedTriggers triggers={triggers} canTakeOver={!isMe} />
        </FormDialog>
      )}
      {task === "transfer" && (
        <FormDialog
          title={`Hand ${org.name} to ${name}?`}
          description="They become an owner, and you an admin. Only an owner can reverse that."
          action="Transfer ownership"
          submit={() => transfer().then(refreshAccess)}
          onClose={close}
        />
      )}
    </li>
  );
}
