"""Orgs and their members. Changes take the org's lock, so that it always keeps an owner."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Connection, Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_workspace import audit
from cortex_workspace.access import Role, announce_change, granted, suffices
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments import org_access
from cortex_workspace.invitations import repository as invitations
from cortex_workspace.orgs import repository
from cortex_workspace.orgs.models import Member, Org


class LastOwner(CortexError):
    status = 409
    code = "last_owner"

    def __init__(self, org: Org) -> None:
        super().__init__(f"“{org.name}” needs an owner. Make someone else one, or delete the org.")


@dataclass(frozen=True)
class Orgs:
    db: Database

    async def open(self, user: User, org_id: UUID, need: Role) -> Org:
        return granted(await repository.by_id(self.db, user.id, org_id), need, "org")

    async def create(self, user: User, name: str) -> Org:
        async with self.db.acquire() as conn, conn.transaction():
            org_id = await repository.insert(conn, name)
            await repository.add_member(conn, org_id, user.id, "owner")
        return await self.open(user, org_id, "owner")

    async def joined_by(self, user: User, limit: int, cursor: str | None) -> Page[Org]:
        rows = await repository.joined_by(self.db, user.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda org: (org.created_at, org.id))

    async def rename(self, user: User, org: Org, name: str) -> Org:
        await repository.rename(self.db, org.id, name)
        if name != org.name:
            await audit.record(self.db, org.id, user, "configured", f"Named the org “{name}”")
        return org.model_copy(update={"name": name})

    async def members(self, org: Org, limit: int, cursor: str | None) -> Page[Member]:
        rows = await repository.members(self.db, org.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda member: (member.joined_at, member.user_id))

    async def member_at(self, org: Org, email: str) -> Member | None:
        return await repository.member_at(self.db, org.id, email)

    async def set_role(self, user: User, org: Org, user_id: UUID, role: Role) -> Member:
        async with self._changing(user, org, user_id) as (conn, org, member):
            granted(org, "owner" if "owner" in (role, member.role) else "admin", "org")
            await _give(conn, user, org, member, role)
        return member.model_copy(update={"role": role})

    async def transfer(self, user: User, org: Org, user_id: UUID) -> None:
        """Make someone the owner in the caller's place. The caller becomes an admin."""
        async with self._changing(user, org, user_id) as (conn, org, heir):
            granted(org, "owner", "org")
            if heir.user_id == user.id:
                raise InvalidRequest("You own this org already. Choose another member.")
            await _give(conn, user, org, heir, "owner")
            await _give(conn, user, org, await _member(conn, org, user.id), "admin")

    async def remove(self, user: User, org: Org, user_id: UUID) -> None:
        """Anyone may remove themselves."""
        async with self._changing(user, org, user_id) as (conn, org, member):
            if user_id != user.id:
                granted(org, "owner" if member.role == "owner" else "admin", "org")
            await _keep_an_owner(conn, org, member)
            await repository.remove_member(conn, org.id, user_id)
            await invitations.withdraw_from_org(conn, org.id, user_id, member.email)
            action: audit.Action = "left" if user_id == user.id else "removed"
            await audit.record(conn, org.id, user, action, member.email)

    async def leave_all(self, user: User) -> None:
        """Leave none if one of them would be left without an owner."""
        orgs = await repository.joined_by(self.db, user.id, (None, None), None)
        for org in orgs:
            if not await repository.has_other_owner(self.db, org.id, user.id):
                raise LastOwner(org)
        for org in orgs:
            await self.remove(user, org, user.id)

    async def delete(self, org: Org) -> None:
        await org_access.take_back(self.db, org.id)
        await repository.delete(self.db, org.id)
        await announce_change(self.db)

    @asynccontextmanager
    async def _changing(
        self, user: User, org: Org, user_id: UUID
    ) -> AsyncIterator[tuple[Connection, Org, Member]]:
        """The org comes with the caller's role as it is under the lock."""
        async with self.db.acquire() as conn, conn.transaction():
            await repository.lock(conn, org.id)
            org = granted(await repository.by_id(conn, user.id, org.id), "viewer", "org")
            yield conn, org, await _member(conn, org, user_id)
            await announce_change(conn)


async def _member(conn: Connection, org: Org, user_id: UUID) -> Member:
    if member := await repository.member(conn, org.id, user_id):
        return member
    raise NotFound("member")


async def _give(conn: Connection, user: User, org: Org, member: Member, role: Role) -> None:
    if role == member.role:
        return
    if role != "owner":
        await _keep_an_owner(conn, org, member)
    await repository.set_role(conn, org.id, member.user_id, role)
    if not suffices(role, "admin"):
        await invitations.withdraw_from_org(conn, org.id, member.user_id, member.email)
    await audit.record(conn, org.id, user, "changed_role", f"{member.email} is now {role}")


async def _keep_an_owner(conn: Connection, org: Org, leaving: Member) -> None:
    if not await repository.has_other_owner(conn, org.id, leaving.user_id):
        raise LastOwner(org)
