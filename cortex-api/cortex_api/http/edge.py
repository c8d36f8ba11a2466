"""What stands between the network and the app: proxies, other origins and security headers."""

from typing import Any, cast

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cortex_core.settings import Settings

# A response that sets one of these itself, as pages and assets do, keeps its own.
SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Permissions-Policy": "camera=(), geolocation=(), payment=(), usb=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
OVER_TLS = {**SECURITY_HEADERS, "Strict-Transport-Security": "max-age=31536000"}
RESPONSE_STARTS = ("http.response.start", "websocket.http.response.start", "websocket.accept")
PREFLIGHT_SECONDS = 7200  # The most that Chromium allows.


def at_the_edge(app: ASGIApp, settings: Settings) -> ASGIApp:
    """Goes around the whole app, because middleware inside it never sees a 500."""
    if settings.cors_origins:
        # Tokens travel in a header and never in a cookie, so no credentials are allowed.
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "Retry-After"],
            max_age=PREFLIGHT_SECONDS,
        )
    trusted = [str(network) for network in settings.trusted_proxies]
    # uvicorn and Starlette describe the same interface with different types.
    return cast(ASGIApp, ProxyHeadersMiddleware(cast(Any, SecurityHeaders(app)), trusted))


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wanted = OVER_TLS if scope.get("scheme") in ("https", "wss") else SECURITY_HEADERS

        async def send_with_headers(message: Message) -> None:
            if message["type"] in RESPONSE_STARTS:
                message.setdefault("headers", [])
                headers = MutableHeaders(scope=message)
                for name, value in wanted.items():
                    headers.setdefault(name, value)
                if "frame-ancestors 'none'" in headers["Content-Security-Policy"]:
                    headers["X-Frame-Options"] = "DENY"  # For browsers that predate the policy.
            await send(message)

        await self._app(scope, receive, send_with_headers)
