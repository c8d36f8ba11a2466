"""Telling who holds a token: a session of Cortex's own, an API key, or one from Supabase."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from uuid import UUID, uuid4

import jwt

from cortex_core.db.connection import Database
from cortex_core.keys import Keys
from cortex_workspace.access import announce_change
from cortex_workspace.accounts import api_keys, repository
from cortex_workspace.accounts.admission import Admission
from cortex_workspace.accounts.api_keys import ApiKey
from cortex_workspace.accounts.errors import KeyTooNarrow, SignedOut
from cortex_workspace.accounts.models import Session, User
from cortex_workspace.accounts.repository import Account
from cortex_workspace.accounts.supabase import Supabase
from cortex_workspace.tokens import hashed


@dataclass(frozen=True)
class Bearer:
    user: User
    expires_at: datetime | None  # None for an API key.
    narrow_key: ApiKey | None = None  # Set for a key to one canvas or one pool.


@dataclass(frozen=True)
class Sessions:
    db: Database
    keys: Keys
    length: timedelta
    admission: Admission
    supabase: Supabase | None

    def begin(self, account: Account) -> Session:
        now = datetime.now(UTC)
        claims = {
            "sub": str(account.user.id),
            "jti": uuid4().hex,  # Two sign-ins within a second are two sessions.
            "iat": now,
            "exp": now + self.length,
            "epoch": account.epoch,
        }
        return Session(token=jwt.encode(claims, self.keys.signing, "HS256"), user=account.user)

    async def end(self, token: str) -> None:
        """Sign out one session. An API key is none."""
        if expires_at := (await self.authenticate(token)).expires_at:
            await repository.end_session(self.db, _fingerprint(token), expires_at)
            await announce_change(self.db)

    async def end_all(self, user_id: UUID, password_hash: str | None = None) -> Account:
        """Sign a person out everywhere, and give them a new password in the same step."""
        await repository.end_sessions(self.db, user_id, password_hash)
        await announce_change(self.db)
        if account := await repository.by_id(self.db, user_id):
            return account
        raise SignedOut

    async def authenticate(self, token: str, narrow: bool = False, mcp: bool = False) -> Bearer:
        """A narrow key gets in only where the caller says that it will keep to the key's limit."""
        if token.startswith(api_keys.PREFIX):
            found = await api_keys.find(self.db, token)
            if found is None or (found[1].oauth_client_id and not mcp):
                raise SignedOut
            user, key = found
            if not (key.canvas_id or key.pool_id):
                return Bearer(user, None)
            if not narrow:
                raise KeyTooNarrow(key.canvas_id is not None)
            return Bearer(user, None, key)
        if self.supabase and self.supabase.claims_to_have_issued(token):
            identity, expires_at = await self.supabase.verify(token)
            user = (await self.admission.account_for(identity)).user
            if await repository.by_session(self.db, user.id, _fingerprint(token)) is None:
                raise SignedOut
            return Bearer(user, expires_at)
        try:
            user_id, epoch, expires_at = _verified(token, self.keys.signing)
        except (jwt.InvalidTokenError, ValueError):
            raise SignedOut from None
        account = await repository.by_session(self.db, user_id, _fingerprint(token))
        if account is None or account.epoch != epoch or expires_at <= datetime.now(UTC):
            raise SignedOut
        return Bearer(account.user, expires_at)


def _fingerprint(token: str) -> bytes:
    """Of the part that is signed, because a signature can be spelt in more than one way."""
    return hashed(token.rpartition(".")[0])


@lru_cache(maxsize=1_000)
def _verified(token: str, key: bytes) -> tuple[UUID, int, datetime]:
    """Only the signature is settled for good. The caller checks the epoch and expiry each time."""
    claims = jwt.decode(token, key, algorithms=["HS256"], options={"require": ["exp", "sub"]})
    return UUID(claims["sub"]), claims.get("epoch", 0), datetime.fromtimestamp(claims["exp"], UTC)
