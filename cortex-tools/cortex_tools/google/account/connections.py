"""Connecting people's Google accounts, and keeping their tokens fresh."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID
from weakref import WeakValueDictionary

from cortex_core.db.connection import Database
from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_core.schema import Schema
from cortex_core.settings import Settings
from cortex_engine.tools.tool import NeedsSetup
from cortex_tools.google.account import grants, repository
from cortex_tools.google.account.grants import Grant
from cortex_tools.google.account.oauth import GrantRefused, OAuth, Tokens
from cortex_tools.google.account.repository import Stored
from cortex_workspace.tokens import hashed, new_token


class GoogleStatus(Schema):
    configured: bool
    redirect_uri: str
    status: Literal["disconnected", "connected", "reconnect"]
    email: str | None
    granted: list[Grant]


class ConnectingFailed(CortexError):
    status = 400
    code = "google_connect_failed"


@dataclass(frozen=True)
class Access:
    connection_id: UUID
    email: str | None
    granted: list[Grant]
    token: str = field(repr=False)


class Google:
    def __init__(self, db: Database, settings: Settings, keys: Keys, public_url: str) -> None:
        self.settings = settings
        self._db = db
        self._keys = keys
        self._oauth = OAuth(settings, public_url)
        self._refreshing: WeakValueDictionary[UUID, asyncio.Lock] = WeakValueDictionary()

    async def status(self, user_id: UUID) -> GoogleStatus:
        stored = await repository.find(self._db, user_id)
        state = "reconnect" if stored and self._is_dead(stored) else "connected"
        return GoogleStatus(
            configured=self._oauth.configured,
            redirect_uri=self._oauth.redirect_uri,
            status=state if stored else "disconnected",
            email=stored.email if stored else None,
            granted=stored.granted if stored else [],
        )

    async def authorize(self, user_id: UUID) -> str:
        """The address of Google's consent page."""
        self._check_configured()
        state, verifier = new_token(), secrets.token_urlsafe(64)
        await repository.begin_flow(self._db, user_id, hashed(state), self._keys.seal(verifier))
        return self._oauth.consent_url(state, verifier)

    async def connect(self, user_id: UUID, code: str, state: str) -> GoogleStatus:
        self._check_configured()
        sealed = await repository.take_flow(self._db, user_id, hashed(state))
        if not (verifier := sealed and self._keys.unseal(sealed)):
            raise ConnectingFailed(
                "This attempt has expired, been used or begun elsewhere. Connect Google again."
            )
        try:
            tokens = await self._oauth.redeem(code, verifier)
        except GrantRefused:
            raise ConnectingFailed("Google refused the code. Connect Google again.") from None
        granted = list(grants.SCOPES) if tokens.granted is None else tokens.granted
        await repository.connect(self._db, user_id, tokens.email, granted, *self._sealed(tokens))
        return await self.status(user_id)

    async def disconnect(self, user_id: UUID) -> None:
        """The tokens are forgotten even if Google cannot be told."""
        stored = await repository.forget(self._db, user_id)
        if stored and (token := self._keys.unseal(stored.refresh_token or stored.access_token)):
            await self._oauth.revoke(token)

    async def missing(self, user_id: UUID, grant: Grant) -> str | None:
        try:
            await self._usable(user_id, grant)
        except NeedsSetup as need:
            return str(need)
        return None

    async def access(self, user_id: UUID, grant: Grant, refused: Access | None = None) -> Access:
        """A token that should work, and that is not the one which Google has just `refused`."""
        # Processes may still refresh side by side. That is harmless: all the tokens are good.
        async with self._refreshing.setdefault(user_id, asyncio.Lock()):
            stored, access = await self._usable(user_id, grant)
            if stored.expiring or (refused and refused.token == access.token):
                await self._refresh(user_id, stored)
                _, access = await self._usable(user_id, grant)
            return access

    async def give_up(self, user_id: UUID, access: Access) -> None:
        await repository.mark_broken(self._db, user_id, access.connection_id)

    async def _usable(self, user_id: UUID, grant: Grant) -> tuple[Stored, Access]:
        self._check_configured()
        stored = await repository.find(self._db, user_id)
        if stored is None:
            raise NeedsSetup(grants.not_connected(grant))
        if self._is_dead(stored):
            raise NeedsSetup(grants.RECONNECT)
        if grant not in stored.granted:
            raise NeedsSetup(grants.not_granted(grant))
        token = self._keys.unseal(stored.access_token) or ""
        return stored, Access(stored.id, stored.email, stored.granted, token)

    async def _refresh(self, user_id: UUID, stored: Stored) -> None:
        try:
            if not (token := stored.refresh_token and self._keys.unseal(stored.refresh_token)):
                raise GrantRefused
            tokens = await self._oauth.refresh(token)
        except GrantRefused:
            await repository.mark_broken(self._db, user_id, stored.id)
        else:
            sealed = self._sealed(tokens)
            await repository.renew(self._db, user_id, stored.id, tokens.granted, *sealed)

    def _sealed(self, tokens: Tokens) -> tuple[str, str | None, float]:
        seal = self._keys.seal
        return seal(tokens.access), seal(tokens.refresh) if tokens.refresh else None, tokens.seconds

    def _is_dead(self, stored: Stored) -> bool:
        ran_out = stored.expiring and not stored.refresh_token
        return stored.broken or ran_out or self._keys.unseal(stored.access_token) is None

    def _check_configured(self) -> None:
        if not self._oauth.configured:
            raise NeedsSetup(grants.NOT_CONFIGURED)
