"""Who may have an account, whichever way they sign in."""

from dataclasses import dataclass, replace

from cortex_core.db.connection import Connection, Database
from cortex_workspace.accounts import repository
from cortex_workspace.accounts.errors import EmailTaken, NotLinked, SignOnFailed, SignupClosed
from cortex_workspace.accounts.models import User, read_address
from cortex_workspace.accounts.repository import Account
from cortex_workspace.invitations import repository as invitations


@dataclass(frozen=True)
class Identity:
    """A person as an outside provider describes them."""

    issuer: str
    subject: str
    email: str
    email_verified: bool
    name: str | None


@dataclass(frozen=True)
class Admission:
    db: Database
    is_open: bool
    trusted_domains: frozenset[str]  # A provider's word for an address at one is an invitation.

    async def is_first(self) -> bool:
        return not await repository.count(self.db, most=1)

    async def admit(
        self,
        conn: Connection,
        email: str,
        name: str | None,
        password_hash: str | None,
        invited: bool,
    ) -> Account:
        await repository.lock_signup(conn)  # Only one account can be the first.
        first = not await repository.count(conn, most=1)
        if not (first or self.is_open or invited):
            raise SignupClosed
        if account := await repository.insert(conn, email, name, password_hash, is_admin=first):
            return account
        raise EmailTaken

    async def account_for(self, identity: Identity) -> Account:
        if account := await repository.by_identity(self.db, identity.issuer, identity.subject):
            return account
        try:
            email = read_address(identity.email)
        except ValueError:
            raise SignOnFailed("The provider gave no email address. Let it share one.") from None
        async with self.db.acquire() as conn, conn.transaction():
            await repository.lock_signup(conn)
            if account := await repository.by_identity(conn, identity.issuer, identity.subject):
                return account
            # Whoever registered that address with a password never proved that it is theirs.
            if await repository.by_email(conn, email):
                raise NotLinked
            invited = identity.email_verified and (
                email.rpartition("@")[2] in self.trusted_domains
                or await invitations.awaits(conn, email)
            )
            account = await self.admit(conn, email, identity.name, None, invited)
            await repository.link(conn, account.user.id, identity.issuer, identity.subject)
            return replace(account, user=account.user.model_copy(update={"has_sso": True}))

    async def link(self, user: User, identity: Identity) -> Account:
        await repository.link(self.db, user.id, identity.issuer, identity.subject)
        account = await repository.by_identity(self.db, identity.issuer, identity.subject)
        if account is None or account.user.id != user.id:
            raise SignOnFailed("That sign-in belongs to another account here. Use that account.")
        return account
