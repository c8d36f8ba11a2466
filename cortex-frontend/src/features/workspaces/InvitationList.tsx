import { useMutation } from "@tanstack/react-query";
import { Link2, Mail } from "lucide-react";
import type { Invitation, Issued } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { focusAround } from "@/shared/ui/focus";
import { Notice } from "@/shared/ui/Notice";
import { toastFailure } from "@/shared/ui/toasts";
import { asRole, ROLES } from "./roles";

/** The server keeps only a hash, so this is the one time that the link can be copied. */
export function IssuedLink({ issued }: { issued: Issued }) {
  const { email, mailed, link, role, accepted_by } = issued;
  if (accepted_by.length > 0)
    return (
      <Notice tone="success">
        {email} had access already, and now has it {asRole(role)}.
      </Notice>
    );
  return (
    <Notice tone="success">
      {!email && "Anyone with an account here can use this link."}
      {email &&
        (mailed ? `Mailed to ${email}.` : `No mail was sent, so pass this link to ${email}.`)}{" "}
      It is shown only now.
      <Copyable label="Invitation link" text={link} />
    </Notice>
  );
}

function describeStanding({ email, accepted_by, expires_at }: Invitation) {
  if (email && accepted_by.length > 0) return "Accepted";
  const expired = expires_at !== null && Date.parse(expires_at) <= Date.now();
  const term = expires_at
    ? `${expired ? "Expired" : "Expires"} ${formatMoment(expires_at)}`
    : "Never expires";
  if (email) return expired ? term : `Not accepted yet · ${term}`;
  return `${accepted_by.length > 0 ? `Used by ${accepted_by.join(", ")}` : "Not used yet"} · ${term}`;
}

export type Permission = "view" | "edit";

interface InvitationListProps {
  label: string;
  invitations: Invitation[];
  revoke: (id: string) => Promise<unknown>;
  /** Given for a canvas's shares, whose permission can be changed. */
  permit?: (id: string, permission: Permission) => Promise<unknown>;
}

export function InvitationList({ label, invitations, revoke, permit }: InvitationListProps) {
  const revoking = useMutation({ mutationFn: (id: string) => revoke(id) });
  return (
    <>
      <ul aria-label={label} className="-mb-2 divide-y border-t empty:hidden">
        {invitations.map((invitation) => {
          const { id, email, role } = invitation;
          const Icon = email ? Mail : Link2;
          return (
            <li
              key={id}
              className="flex min-h-14 flex-wrap items-center justify-end gap-x-3 gap-y-1 py-2"
            >
              <Icon className="mx-1.5 text-muted" />
              <div className="min-w-0 flex-1 basis-40">
                <p className="truncate font-medium">{email ?? "Anyone with the link"}</p>
                <p className="text-sm text-muted">{describeStanding(invitation)}</p>
              </div>
              {permit ? (
                <PermissionChoice invitation={invitation} permit={(to) => permit(id, to)} />
              ) : (
                <span className="text-muted">{ROLES[role].label}</span>
              )}
              <Button
                variant="danger"
                aria-label={`Revoke ${email ?? "the link"}`}
                busy={revoking.isPending && revoking.variables === id}
                onClick={({ currentTarget, detail: clicks }) => {
                  if (clicks > 1) return; // The next row may have moved under the pointer.
                  focusAround(currentTarget);
                  revoking.mutate(id);
                }}
              >
                Revoke
              </Button>
            </li>
          );
        })}
      </ul>
      {revoking.error && <Notice tone="error">{revoking.error.message}</Notice>}
    </>
  );
}

interface PermissionChoiceProps {
  invitation: Invitation;
  permit: (permission: Permission) => Promise<unknown>;
}

function PermissionChoice({ invitation: { id, email, role }, permit }: PermissionChoiceProps) {
  const change = useMutation({
    mutationFn: permit,
    scope: { id: `share:${id}` },
    onError: toastFailure("The permission wasn’t changed"),
  });
  const stored = role === "viewer" ? "view" : "edit";
  return (
    <select
      aria-label={`Permission of ${email ?? "the link"}`}
      className="control h-8 w-28 py-0"
      value={change.isPending ? change.variables : stored}
      onChange={({ target }) => change.mutate(target.value as Permission)}
    >
      <option value="view">Can view</option>
      <option value="edit">Can edit</option>
    </select>
  );
}
