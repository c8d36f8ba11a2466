"""Refuses oversized, malformed and unstorable input before any route sees it."""

from typing import Any

import orjson
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cortex_api.http.errors import answer
from cortex_core.errors import CortexError, InvalidRequest

MAX_BODY_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
NUL = "Text cannot contain the NUL character (U+0000). Remove it and send the request again."


class BodyTooLarge(CortexError):
    status = 413
    code = "body_too_large"

    def __init__(self) -> None:
        super().__init__(f"A request body can be {MAX_BODY_BYTES // 2**20} MB at most.")


class InputGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise InvalidRequest(NUL)
            body = await _read_body(Headers(scope=scope), receive)
            if body:
                _check_json(body)
        except CortexError as error:
            await answer(error.status, error.code, str(error))(scope, receive, send)
            return

        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)


async def _read_body(headers: Headers, receive: Receive) -> bytes:
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise BodyTooLarge
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise BodyTooLarge
        if not message.get("more_body"):
            break
    if body and "json" not in headers.get("content-type", "").lower():
        raise InvalidRequest("Send the body as JSON, with Content-Type: application/json.")
    # Windows editors and PowerShell put a byte order mark before the JSON in a file.
    return bytes(body).removeprefix(b"\xef\xbb\xbf")


def _check_json(body: bytes) -> None:
    try:
        # Stricter than the parser that routes use: no NaN, no lone surrogates.
        level: list[Any] = [orjson.loads(body)]
    except orjson.JSONDecodeError as error:
        raise InvalidRequest(f"The body is not valid UTF-8 JSON: {error}.") from None
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                below += [*value, *value.values()]
            elif isinstance(value, list):
                below += value
            elif isinstance(value, str) and "\0" in value:
                raise InvalidRequest(NUL)
            elif isinstance(value, float) and abs(value) >= 2**63:
                raise InvalidRequest(f"The number {value:g} is too large to store.")
        if not (level := below):
            return
    raise InvalidRequest(f"The body's JSON can nest {MAX_DEPTH} levels deep at most.")
