"""OAuth 2.1 for MCP, on the SDK's handlers. A grant is one of the person's API keys, so it is
listed and revoked with the others."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.server.auth.routes import create_auth_routes, create_protected_resource_routes
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyHttpUrl, AnyUrl
from starlette.routing import Router

from cortex_api.mcp import consent
from cortex_api.services import Services
from cortex_core.errors import InvalidRequest
from cortex_core.text import is_loopback, storable, storable_json
from cortex_workspace.accounts import api_keys
from cortex_workspace.accounts import repository as accounts
from cortex_workspace.tokens import hashed, new_token

TOKEN_KEPT = timedelta(hours=1)
GRANT_KEPT = timedelta(days=90)  # Since it was last refreshed.
MAX_CLIENT_CHARS = 20_000
RUNS_CODE = ("javascript", "data", "vbscript", "file", "blob")

Client = OAuthClientInformationFull


def oauth_app(cortex: Services, issuer: str, resource: str) -> Router:
    try:
        routes = create_auth_routes(
            Grants(cortex, resource),
            AnyHttpUrl(issuer),
            client_registration_options=ClientRegistrationOptions(enabled=True),
            revocation_options=RevocationOptions(enabled=True),
        )
    except ValueError:
        raise InvalidRequest("OAuth needs CORTEX_PUBLIC_URL to be https. Use an API key.") from None
    described = create_protected_resource_routes(
        AnyHttpUrl(resource), [AnyHttpUrl(issuer)], resource_name="Cortex"
    )
    return Router([*routes, *described])


@dataclass
class Grants(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    cortex: Services
    resource: str

    async def get_client(self, client_id: str) -> Client | None:
        query = "SELECT sealed_details FROM cortex.oauth_clients WHERE id = $1"
        details = self.cortex.keys.unseal(
            await self.cortex.db.fetchval(query, storable(client_id)) or ""
        )
        return Client.model_validate_json(details) if details else None

    async def register_client(self, client_info: Client) -> None:
        if not all(map(_is_safe, client_info.redirect_uris or ())):
            raise RegistrationError(
                "invalid_redirect_uri", "Use https, loopback or an app's scheme."
            )
        if len(details := client_info.model_dump_json()) > MAX_CLIENT_CHARS:
            raise RegistrationError("invalid_client_metadata", "It is too long.")
        await self.cortex.db.execute(
            """
            WITH unused AS (
                DELETE FROM cortex.oauth_clients it WHERE created_at < now() - $3::interval
                    AND NOT EXISTS (SELECT FROM cortex.api_keys WHERE oauth_client_id = it.id))
            INSERT INTO cortex.oauth_clients (id, sealed_details) VALUES ($1, $2)
            """,
            *(client_info.client_id, self.cortex.keys.seal(details), GRANT_KEPT),
        )

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        if params.resource and params.resource.rstrip("/") not in (
            self.resource,
            self.cortex.public_url,
        ):
            raise AuthorizeError("invalid_target", f"This server is {self.resource}.")
        bound = params.model_dump(mode="json", exclude={"state", "scopes"})
        return consent.page_for(
            self.cortex,
            client_name=_name_of(client),
            redirect_uri=str(params.redirect_uri),
            state=params.state,
            code=storable_json(bound) | {"client_id": client.client_id},
        )

    async def load_authorization_code(
        self, client: Client, authorization_code: str
    ) -> AuthorizationCode | None:
        """It is used up by this, so a wrong verifier gets no second guess."""
        query = "DELETE FROM cortex.oauth_codes WHERE code_hash = $1 RETURNING *"
        if (row := await self.cortex.db.fetchrow(query, hashed(authorization_code))) is None:
            return None
        until = row["expires_at"].timestamp()
        return AuthorizationCode(
            **row["details"], code=authorization_code, scopes=[], expires_at=until
        )

    async def exchange_authorization_code(
        self, client: Client, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        account = await accounts.by_id(self.cortex.db, UUID(authorization_code.subject))
        if account is None:
            raise TokenError("invalid_grant", "The account is gone.")
        refresh = new_token()
        try:
            key = await self.cortex.api_keys.create(
                account.user,
                _name_of(client),
                oauth_client_id=client.client_id,
                refresh_hash=hashed(refresh),
                expires_at=datetime.now(UTC) + TOKEN_KEPT,
            )
        except InvalidRequest as error:
            raise TokenError("invalid_grant", str(error)) from None
        return _tokens(key.key, refresh)

    async def load_refresh_token(self, client: Client, refresh_token: str) -> RefreshToken | None:
        query = "SELECT * FROM cortex.api_keys WHERE refresh_hash = $1"
        if (row := await self.cortex.db.fetchrow(query, hashed(refresh_token))) is None:
            return None
        until = int((row["expires_at"] + GRANT_KEPT).timestamp())
        known: dict[str, Any] = {
            "client_id": row["oauth_client_id"],
            "scopes": [],
            "expires_at": until,
        }
        return RefreshToken(token=refresh_token, **known)

    async def exchange_refresh_token(
        self, client: Client, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        key, refresh = api_keys.PREFIX + new_token(), new_token()
        if not await self.cortex.db.fetchval(
            """
            UPDATE cortex.api_keys
            SET key_hash = $2, ending = $3, refresh_hash = $4, expires_at = now() + $5
            WHERE refresh_hash = $1 RETURNING true
            """,
            *(hashed(refresh_token.token), hashed(key), key[-4:], hashed(refresh), TOKEN_KEPT),
        ):
            raise TokenError("invalid_grant", "That refresh token has been used.")
        return _tokens(key, refresh)

    async def load_access_token(self, token: str) -> AccessToken | None:
        found = await api_keys.find(self.cortex.db, token)
        client_id = found[1].oauth_client_id if found else None
        return AccessToken(token=token, client_id=client_id, scopes=[]) if client_id else None

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        query = "DELETE FROM cortex.api_keys WHERE key_hash = $1 OR refresh_hash = $1"
        await self.cortex.db.execute(query, hashed(token.token))


def _is_safe(url: AnyUrl) -> bool:
    return (
        is_loopback((url.host or "").strip("[]"))
        if url.scheme == "http"
        else url.scheme not in RUNS_CODE
    )


def _name_of(client: Client) -> str:
    return " ".join(storable(client.client_name or "").split())[:100] or "An MCP client"


def _tokens(key: str, refresh: str) -> OAuthToken:
    return OAuthToken(
        access_token=key, refresh_token=refresh, expires_in=int(TOKEN_KEPT.total_seconds())
    )
