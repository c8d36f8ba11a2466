from typing import Literal

from fastapi import APIRouter

from cortex_api import removal
from cortex_api.access import Caller, ManagedOrg, OwnedOrg, VisibleOrg
from cortex_api.canvases import Naming
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex, Services
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id
from cortex_engine.triggers import ownership
from cortex_engine.triggers.ownership import OrgTrigger
from cortex_workspace import audit
from cortex_workspace.access import Role
from cortex_workspace.accounts.models import Email, User
from cortex_workspace.invitations.models import Invitation, Issued
from cortex_workspace.invitations.repository import Target
from cortex_workspace.orgs.models import Member, Org

router = APIRouter(prefix="/orgs", tags=["orgs"])


class NewMember(Schema):
    email: Email
    role: Literal["admin", "editor", "viewer"]


class RoleChange(Schema):
    role: Role


class Transfer(Schema):
    user_id: str


@router.post("")
async def create_org(new: Naming, caller: Caller, cortex: Cortex) -> Org:
    return await cortex.orgs.create(caller, new.name)


@router.get("")
async def list_orgs(
    caller: Caller, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Org]:
    return await cortex.orgs.joined_by(caller, limit, cursor)


@router.get("/{org_id}")
async def get_org(org: VisibleOrg) -> Org:
    return org


@router.patch("/{org_id}")
async def rename_org(org: ManagedOrg, new: Naming, caller: Caller, cortex: Cortex) -> Org:
    return await cortex.orgs.rename(caller, org, new.name)


@router.delete("/{org_id}", status_code=204)
async def delete_org(org: OwnedOrg, caller: Caller, cortex: Cortex) -> None:
    """Delete the org with its canvases, runs, memories and audit log."""
    await removal.delete_org(cortex, caller, org)


@router.get("/{org_id}/members")
async def list_members(
    org: VisibleOrg, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Member]:
    return await cortex.orgs.members(org, limit, cursor)


@router.post("/{org_id}/members")
async def invite_member(org: ManagedOrg, new: NewMember, caller: Caller, cortex: Cortex) -> Issued:
    """Someone who is a member already gets the role at once, and is listed in `accepted_by`."""
    if member := await cortex.orgs.member_at(org, new.email):
        await cortex.orgs.set_role(caller, org, member.user_id, new.role)
        await _stop_what_they_ran(cortex, caller, org)
    return await cortex.invitations.issue(caller, Target(org_id=org.id), new.email, new.role)


@router.patch("/{org_id}/members/{user_id}")
async def change_role(
    org: ManagedOrg, user_id: str, change: RoleChange, caller: Caller, cortex: Cortex
) -> Member:
    """Only an owner makes or unmakes one."""
    member = await cortex.orgs.set_role(caller, org, read_id(user_id, "member"), change.role)
    await _stop_what_they_ran(cortex, caller, org)
    return member


@router.delete("/{org_id}/members/{user_id}", status_code=204)
async def remove_member(org: VisibleOrg, user_id: str, caller: Caller, cortex: Cortex) -> None:
    """An admin removes others. Anyone leaves by removing themselves."""
    await cortex.orgs.remove(caller, org, read_id(user_id, "member"))
    await _stop_what_they_ran(cortex, caller, org)


@router.post("/{org_id}/transfer", status_code=204)
async def transfer_org(org: OwnedOrg, transfer: Transfer, caller: Caller, cortex: Cortex) -> None:
    await cortex.orgs.transfer(caller, org, read_id(transfer.user_id, "member"))


@router.get("/{org_id}/invitations")
async def list_invitations(
    org: ManagedOrg, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Invitation]:
    return await cortex.invitations.to(Target(org_id=org.id), limit, cursor)


@router.delete("/{org_id}/invitations/{invitation_id}", status_code=204)
async def revoke_invitation(
    org: ManagedOrg, invitation_id: str, caller: Caller, cortex: Cortex
) -> None:
    target = Target(org_id=org.id)
    await cortex.invitations.revoke(caller, target, read_id(invitation_id, "invitation"))


@router.get("/{org_id}/triggers")
async def list_org_triggers(
    org: VisibleOrg, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[OrgTrigger]:
    """The webhooks and schedules of all its canvases, with whom they run as."""
    return await ownership.in_org(cortex.db, org.id, limit, cursor)


@router.get("/{org_id}/audit")
async def read_audit_log(
    org: ManagedOrg,
    cortex: Cortex,
    action: audit.Action | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[audit.Entry]:
    return await audit.read(cortex.db, org.id, action, limit, cursor)


async def _stop_what_they_ran(cortex: Services, user: User, org: Org) -> None:
    await ownership.log_orphans(cortex.db, user, org.id)
    await cortex.executions.stop_unauthorized()
