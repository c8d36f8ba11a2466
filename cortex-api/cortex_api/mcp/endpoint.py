"""`/mcp`. Each request stands alone, so any API process can answer it."""

import asyncio
from importlib import import_module

from fastapi.security.utils import get_authorization_scheme_param
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from cortex_api.access import Opener
from cortex_api.http import errors
from cortex_api.services import Services
from cortex_core.errors import Forbidden
from cortex_core.settings import origin_of
from cortex_workspace.accounts.errors import SignedOut
from cortex_workspace.accounts.throttle import HOUR, Limit

PATH = "/mcp"
OAUTH_PATH = "/oauth"
RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
SERVER_METADATA = "/.well-known/oauth-authorization-server"
OAUTH_ROUTES = [
    *(RESOURCE_METADATA + end for end in ("", PATH)),
    *(SERVER_METADATA + end for end in ("", OAUTH_PATH)),
    *(f"{OAUTH_PATH}/{step}" for step in ("register", "authorize", "token", "revoke")),
]
REGISTRATIONS = Limit("programs registered from this address", 100, HOUR)


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        cortex: Services = request.app.state.services
        _check_origin(cortex, request.headers.get("Origin"))
        scheme, token = get_authorization_scheme_param(request.headers.get("Authorization"))
        try:
            given = token if scheme.lower() == "bearer" else ""
            bearer = await cortex.sessions.authenticate(given, narrow=True, mcp=True)
        except SignedOut as error:
            where = f'Bearer resource_metadata="{cortex.public_url}{RESOURCE_METADATA}{PATH}"'
            refusal = errors.answer(
                error.status, error.code, str(error), {"WWW-Authenticate": where}
            )
            await refusal(scope, receive, send)
            return
        cortex.allowances.count_request(bearer.user.id)
        # The SDK takes a second to import, which only those who use it should pay.
        await asyncio.to_thread(import_module, "cortex_api.mcp.server")
        from cortex_api.mcp.server import answer

        await answer(Opener(cortex, bearer.user, "viewer", bearer.narrow_key), scope, receive, send)


class OAuthEndpoint:
    """The routes by which a program gets a token for MCP. The SDK serves them."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        cortex: Services = request.app.state.services
        await asyncio.to_thread(import_module, "cortex_api.mcp.oauth")
        from cortex_api.mcp.oauth import oauth_app

        path = scope["path"].removeprefix(OAUTH_PATH).removesuffix(OAUTH_PATH)
        if path == "/register" and request.client:
            await REGISTRATIONS.count(cortex.db, request.client.host)
        path = RESOURCE_METADATA + PATH if path == RESOURCE_METADATA else path
        app = oauth_app(cortex, cortex.public_url + OAUTH_PATH, cortex.public_url + PATH)
        await app({**scope, "path": path}, receive, send)


def _check_origin(cortex: Services, origin: str | None) -> None:
    """The protocol requires this, against DNS rebinding. Only browsers send an origin."""
    own = (origin_of(url) for url in (cortex.public_url, cortex.settings.public_url) if url)
    if origin is not None and origin not in (*own, *cortex.settings.cors_origins):
        raise Forbidden("Pages of that origin may not call MCP. Add it to CORTEX_CORS_ORIGINS.")
