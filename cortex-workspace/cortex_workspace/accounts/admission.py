"""Who may have an account, whichever way they sign in."""

import hmac
from dataclasses import dataclass, replace

from cortex_core.db.connection import Connection, Database, Queries
from cortex_core.keys import Keys
from cortex_workspace.accounts import repository
from cortex_workspace.accounts.errors import (
    EmailTaken,
    NotLinked,
    NotVouchedFor,
    SetupLinkNeeded,
    SignOnFailed,
    SignupClosed,
)
from cortex_workspace.accounts.models import User, read_address
from cortex_workspace.accounts.repository import Account
from cortex_workspace.invitations import repository as invitations
from cortex_workspace.tokens import hashed

SETUP_PAGE = "setup"


@dataclass(frozen=True)
class Identity:
    """A person as an outside provider describes them."""

    issuer: str
    subject: str
    email: str
    email_verified: bool
    name: str | None
    company_domain: str | None = None  # Where the provider names it apart from the address.


@dataclass(frozen=True)
class Admission:
    db: Database
    keys: Keys
    is_open: bool
    trusted_domains: frozenset[str]  # A provider's word for an address at one is an invitation.

    async def is_first(self) -> bool:
        return not await repository.count(self.db, most=1)

    async def setup_token(self) -> str | None:
        """What the first account has to show, for as long as one is needed."""
        if self.is_open or not await self.is_first():
            return None
        return await self._setup_token(self.db)

    async def check_token(self, db: Queries, email: str, token: str) -> None:
        """Refuse a sign-up that has neither the setup link nor an invitation to its address."""
        if self.is_open:
            return
        if not await repository.count(db, most=1):
            if not hmac.compare_digest(token.encode(), (await self._setup_token(db)).encode()):
                raise SetupLinkNeeded
            return
        # A link that anyone may use is no leave to sign up: links get passed on.
        invitation = await invitations.usable(db, hashed(token))
        if invitation is None or invitation.email != email:
            raise SignupClosed

    async def register(
        self, email: str, name: str | None, password_hash: str, token: str
    ) -> Account:
        async with self.db.acquire() as conn, conn.transaction():
            await repository.lock_signup(conn)  # Only one account can be the first.
            await self.check_token(conn, email, token)
            return await _create(conn, email, name, password_hash)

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
            await self._check_identity(conn, email, identity)
            account = await _create(conn, email, identity.name, None)
            await repository.link(conn, account.user.id, identity.issuer, identity.subject)
            return replace(account, user=account.user.model_copy(update={"has_sso": True}))

    async def link(self, user: User, identity: Identity) -> Account:
        await repository.link(self.db, user.id, identity.issuer, identity.subject)
        account = await repository.by_identity(self.db, identity.issuer, identity.subject)
        if account is None or account.user.id != user.id:
            raise SignOnFailed("That sign-in belongs to another account here. Use that account.")
        return account

    async def _check_identity(self, conn: Connection, email: str, identity: Identity) -> None:
        if self.is_open:
            return
        if not await repository.count(conn, most=1):
            raise SetupLinkNeeded
        if not identity.email_verified:
            raise NotVouchedFor(email)
        domain = identity.company_domain or email.rpartition("@")[2]
        if not (domain in self.trusted_domains or await invitations.awaits(conn, email)):
            raise SignupClosed

    async def _setup_token(self, db: Queries) -> str:
        """Every replica derives the same one. It differs once an account has come and gone."""
        accounts = await repository.count_ever_made(db)
        return hmac.digest(self.keys.setup, str(accounts).encode(), "sha256").hex()[:32]


async def _create(
    conn: Connection, email: str, name: str | None, password_hash: str | None
) -> Account:
    first = not await repository.count(conn, most=1)
    if account := await repository.insert(conn, email, name, password_hash, is_admin=first):
        return account
    raise EmailTaken
