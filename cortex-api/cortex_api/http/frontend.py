"""The built front end, served at `/`."""

import mimetypes
from asyncio import to_thread
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cortex_core.errors import SetupError

BUILT = Path(__file__).parent.parent / "static"
NOT_PAGES = ("api", "assets", "mem0", "v1", "ws", ".well-known")
PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "script-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# Vite puts a hash of the content in each asset's name.
ASSET_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable"}

mimetypes.init()  # It reads files, which the first request should not wait for.


class Frontend(StaticFiles):
    """Answers whatever no route does. Page addresses all get index.html; the browser routes."""

    def __init__(self) -> None:
        super().__init__(directory=BUILT, check_dir=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handle = super().__call__ if scope["type"] == "http" else WebSocketClose()
        await handle(scope, receive, send)

    async def check_config(self) -> None:
        """The API also serves without a built front end."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        section = path.partition("/")[0]
        if section == "assets" or (section not in NOT_PAGES and Path(path).suffix):
            response = await super().get_response(path, scope)
            response.headers.update(ASSET_HEADERS if section == "assets" else PAGE_HEADERS)
            return response
        if section in NOT_PAGES:
            raise HTTPException(404)
        if not await to_thread((BUILT / "index.html").is_file):
            raise SetupError("The front end is not built; start Cortex with scripts/start.")
        response = await super().get_response("index.html", scope)
        response.headers.update(PAGE_HEADERS)
        return response
