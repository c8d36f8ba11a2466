"""Tokens from Supabase Auth, for people whose own app signs in there."""

import asyncio
from datetime import UTC, datetime
from typing import Any, Self

import aiohttp
import jwt

from cortex_core.settings import Settings
from cortex_core.text import storable
from cortex_workspace.accounts.admission import Identity
from cortex_workspace.accounts.errors import ProviderUnreachable, SignedOut

AUDIENCE = "authenticated"
KEY_CACHE_SECONDS = 600
ANSWER_SECONDS = 10


class Supabase:
    def __init__(self, project_url: str, api_key: str | None) -> None:
        self._issuer = f"{project_url.rstrip('/')}/auth/v1"
        self._api_key = api_key
        self._keys = jwt.PyJWKClient(
            f"{self._issuer}/.well-known/jwks.json",
            lifespan=KEY_CACHE_SECONDS,
            timeout=ANSWER_SECONDS,
        )

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        url, key = settings.supabase_url, settings.supabase_key
        return cls(url, key.get_secret_value() if key else None) if url else None

    def claims_to_have_issued(self, token: str) -> bool:
        try:
            return bool(_unverified(token).get("iss") == self._issuer)
        except jwt.InvalidTokenError:
            return False

    async def verify(self, token: str) -> tuple[Identity, datetime]:
        """The token's holder, and when it expires."""
        checks: dict[str, Any] = {"audience": AUDIENCE, "issuer": self._issuer}
        required: Any = {"require": ["exp", "sub"]}
        try:
            if jwt.get_unverified_header(token).get("alg") == "HS256":
                await self._ask_about(token)  # Such a project publishes no keys.
                unsigned = {"verify_signature": False, "verify_exp": True, "verify_aud": True}
                claims = jwt.decode(token, options=required | unsigned, **checks)
            else:
                key = await asyncio.to_thread(self._keys.get_signing_key_from_jwt, token)
                claims = jwt.decode(token, key, ["ES256", "RS256"], required, **checks)
        except (jwt.PyJWKClientConnectionError, aiohttp.ClientError, TimeoutError) as error:
            raise ProviderUnreachable("Supabase", "SUPABASE_URL") from error
        except jwt.PyJWTError:
            raise SignedOut from None
        if claims.get("is_anonymous"):
            raise SignedOut
        profile = claims.get("user_metadata") or {}
        name = storable(str(profile.get("full_name") or profile.get("name") or ""))[:200]
        # Supabase confirms addresses unless a project turns that off, and its tokens do not say.
        email = claims.get("email") or ""
        identity = Identity(self._issuer, claims["sub"], email, True, name)
        return identity, datetime.fromtimestamp(claims["exp"], UTC)

    async def _ask_about(self, token: str) -> None:
        if self._api_key is None:
            raise SignedOut
        headers = {"apikey": self._api_key, "Authorization": f"Bearer {token}"}
        timeout = aiohttp.ClientTimeout(total=ANSWER_SECONDS)
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
            session.get(f"{self._issuer}/user", headers=headers, allow_redirects=False) as answer,
        ):
            if answer.status >= 500:
                answer.raise_for_status()
            if answer.status != 200:
                raise SignedOut


def _unverified(token: str) -> dict[str, Any]:
    return jwt.decode(token, options={"verify_signature": False})
