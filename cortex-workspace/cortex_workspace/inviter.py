"""Inviting people to an org or a canvas. It takes the token: an account proves no address."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import Forbidden, NotFound
from cortex_core.mail import Mailer
from cortex_core.schema import Page
from cortex_workspace import audit
from cortex_workspace.access import Role, announce_change
from cortex_workspace.accounts import throttle
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases import repository as canvases
from cortex_workspace.invitations import repository
from cortex_workspace.invitations.models import Invitation, Issued, Offer
from cortex_workspace.invitations.repository import Target
from cortex_workspace.orgs import repository as orgs
from cortex_workspace.tokens import DeadLink, hashed, new_token

LIFETIME = timedelta(days=7)
PAGE = "join"


class WrongAccount(Forbidden):
    code = "wrong_account"

    def __init__(self, email: str) -> None:
        super().__init__(f"This invitation is for {email}. Sign in with that address.")


@dataclass(frozen=True)
class Invitations:
    db: Database
    mailer: Mailer

    async def issue(
        self,
        user: User,
        target: Target,
        email: str | None,
        role: Role,
        lifetime: timedelta | None = None,
    ) -> Issued:
        """By default, one by address lasts a week, and a link until it is revoked."""
        await throttle.INVITATIONS.count(self.db, str(user.id))
        token, lifetime = new_token(), lifetime or (LIFETIME if email else None)
        async with self.db.acquire() as conn, conn.transaction():
            await repository.insert(conn, hashed(token), target, email, role, user.id, lifetime)
            invitation = await repository.usable(conn, hashed(token))
            assert invitation is not None
            if guest_id := await repository.guest_to_change(conn, invitation):
                await repository.add_share(conn, invitation, guest_id)
                await announce_change(conn)
                invitation = invitation.model_copy(update={"accepted_by": [email]})
            if not invitation.accepted_by:
                await audit.record(conn, target.org_id, user, "invited", f"{email} as {role}")
        link = self.mailer.link(PAGE, token)
        news = f"{invitation.invited_by} has invited you to “{invitation.name}” on Cortex"
        text = f"{news}, as {role}.\n\n{link}\n\nThe link works once, and only for {email}.\n"
        mailed = False
        if email and not invitation.accepted_by:
            mailed = await self.mailer.send(email, news, text)
        return Issued(**dict(invitation), token=token, link=link, mailed=mailed)

    async def to(self, target: Target, limit: int, cursor: str | None) -> Page[Invitation]:
        rows = await repository.to(self.db, target, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda invitation: (invitation.created_at, invitation.id))

    async def offer(self, token: str) -> Offer:
        if invitation := await repository.usable(self.db, hashed(token)):
            return Offer(**dict(invitation))
        raise DeadLink

    async def accept(self, user: User, token: str) -> Offer:
        async with self.db.acquire() as conn, conn.transaction():
            invitation = await repository.usable(conn, hashed(token))
            if invitation is None:
                raise DeadLink
            if invitation.email not in (None, user.email):
                raise WrongAccount(str(invitation.email))
            if org_id := invitation.org_id:
                await repository.delete(conn, Target(org_id=org_id), invitation.id)
                if not invitation.accepted_by:
                    await orgs.add_member(conn, org_id, user.id, invitation.role)
                    await audit.record(conn, org_id, user, "joined", f"As {invitation.role}")
            elif canvas_id := invitation.canvas_id:
                held = await canvases.by_id(conn, user.id, canvas_id)
                if held is None or held.role != "owner":
                    await repository.add_share(conn, invitation, user.id)
                    await repository.use_up(conn, invitation.id)
                    await announce_change(conn)  # It may replace a share that allowed more.
        return Offer(**dict(invitation))

    async def change_share(self, canvas_id: UUID, invitation_id: UUID, role: Role) -> None:
        if not await repository.set_role(self.db, canvas_id, invitation_id, role):
            raise NotFound("invitation")
        await announce_change(self.db)

    async def revoke(self, user: User, target: Target, invitation_id: UUID) -> None:
        """Whoever reached a canvas through it loses their access."""
        async with self.db.acquire() as conn, conn.transaction():
            whom = await repository.delete(conn, target, invitation_id)
            if whom is None:
                raise NotFound("invitation")
            await audit.record(conn, target.org_id, user, "revoked", f"The invitation for {whom}")
            await announce_change(conn)

    async def leave(self, user: User, canvas_id: UUID | None) -> None:
        await repository.leave(self.db, user.id, canvas_id)
        await announce_change(self.db)
