"""`/mcp`. Each request stands alone, so any API process can answer it."""

import asyncio
from importlib import import_module

from fastapi.security.utils import get_authorization_scheme_param
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from cortex_api.services import Services
from cortex_core.errors import Forbidden
from cortex_core.settings import origin_of
from cortex_workspace.accounts.errors import SignedOut

PATH = "/mcp"


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        cortex: Services = request.app.state.services
        _check_origin(cortex, request.headers.get("Origin"))
        scheme, token = get_authorization_scheme_param(request.headers.get("Authorization"))
        if scheme.lower() != "bearer":
            raise SignedOut
        user = (await cortex.sessions.authenticate(token)).user
        cortex.allowances.count_request(user.id)
        # The SDK takes a second to import, which only those who use it should pay.
        await asyncio.to_thread(import_module, "cortex_api.mcp.server")
        from cortex_api.mcp.server import answer

        await answer(cortex, user, scope, receive, send)


def _check_origin(cortex: Services, origin: str | None) -> None:
    """The protocol requires this, against DNS rebinding. Only browsers send an origin."""
    own = (origin_of(url) for url in (cortex.public_url, cortex.settings.public_url) if url)
    if origin is not None and origin not in (*own, *cortex.settings.cors_origins):
        raise Forbidden("Pages of that origin may not call MCP. Add it to CORTEX_CORS_ORIGINS.")
