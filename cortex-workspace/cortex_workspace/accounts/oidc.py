"""Signing in through an OpenID Connect provider, with state, a nonce and PKCE.

The browser keeps the sealed flow while it is away, so any replica can finish it, and a link from
someone else's attempt is of no use.
"""

import hmac
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

import orjson

from cortex_core.errors import SetupError
from cortex_core.keys import Keys
from cortex_core.schema import Schema
from cortex_core.settings import Settings
from cortex_workspace.accounts.admission import Identity
from cortex_workspace.accounts.claims import identity_in
from cortex_workspace.accounts.errors import ProviderUnreachable, SignOnFailed

FLOW_SECONDS = 600
ANSWER_SECONDS = 15
PAGE = "sso"


class Departure(Schema):
    url: str
    flow: str  # Keep it, and send it back with the provider's answer.


class Return(Schema):
    code: str
    state: str
    flow: str


class Oidc:
    def __init__(self, settings: Settings, keys: Keys, public_url: str) -> None:
        self.name = settings.oidc_name
        self._settings = settings
        self._keys = keys
        self._redirect_uri = f"{public_url}/{PAGE}"

    @classmethod
    def of(cls, settings: Settings, keys: Keys, public_url: str) -> Self | None:
        if bool(settings.oidc_issuer) != bool(settings.oidc_client_id):
            raise SetupError("Set both CORTEX_OIDC_ISSUER and CORTEX_OIDC_CLIENT_ID, or neither.")
        return cls(settings, keys, public_url) if settings.oidc_issuer else None

    async def begin(self) -> Departure:
        with self._explained():
            begun = await self._client.create_authorization_url(self._redirect_uri)
        url = begun.pop("url")
        flow = orjson.dumps({**begun, "until": time.time() + FLOW_SECONDS}).decode()
        return Departure(url=url, flow=self._keys.seal(flow))

    async def finish(self, answer: Return) -> Identity:
        flow = orjson.loads(self._keys.unseal(answer.flow) or "{}")
        if flow.get("until", 0) < time.time() or not hmac.compare_digest(
            flow["state"].encode(), answer.state.encode()
        ):
            raise SignOnFailed("This sign-in has expired, or began elsewhere. Start it again.")
        with self._explained():
            token = await self._client.fetch_access_token(
                self._redirect_uri, code=answer.code, code_verifier=flow["code_verifier"]
            )
            claims = await self._client.parse_id_token(token, flow["nonce"])
            if claims is None:
                raise SignOnFailed(f"{self.name} sent no ID token. Allow it the openid scope.")
            if "email" not in claims:
                more = await self._client.userinfo(token={**token, "userinfo": claims})
                claims = {**more, **claims}
        return identity_in(claims)

    @cached_property
    def _client(self) -> Any:
        from authlib.integrations.base_client import BaseApp, FrameworkIntegration
        from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
        from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
        from authlib.integrations.httpx_client import AsyncOAuth2Client

        class Client(AsyncOAuth2Mixin[Any], AsyncOpenIDMixin, BaseApp[Any]):
            client_cls = AsyncOAuth2Client

        settings = self._settings
        issuer = (settings.oidc_issuer or "").rstrip("/")
        secret = settings.oidc_client_secret
        return Client(
            FrameworkIntegration(PAGE),
            client_id=settings.oidc_client_id,
            client_secret=secret.get_secret_value() if secret else None,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "timeout": ANSWER_SECONDS,
            },
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from authlib.common.errors import AuthlibBaseError
        from httpx2 import HTTPError

        try:
            yield
        except AuthlibBaseError as error:
            raise SignOnFailed(
                f"{self.name} did not confirm the sign-in ({error.error}). Start it again; if it "
                "keeps failing, check CORTEX_OIDC_ISSUER, CORTEX_OIDC_CLIENT_ID and "
                "CORTEX_OIDC_CLIENT_SECRET."
            ) from None
        except (HTTPError, ValueError, RuntimeError) as error:
            raise ProviderUnreachable(self.name, "CORTEX_OIDC_ISSUER") from error
