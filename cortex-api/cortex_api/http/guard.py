"""Refuses oversized, malformed and unstorable input before any route sees it."""

import re
from codecs import BOM_UTF8
from typing import Any

import orjson
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cortex_api.http.errors import answer
from cortex_core.errors import CortexError, InvalidRequest

MAX_BODY_BYTES = 8 * 1024 * 1024
MAX_DEPTH = 64
NUL = "Text cannot contain the NUL character (U+0000). Remove it and send the request again."


class BodyTooLarge(CortexError):
    status = 413
    code = "body_too_large"

    def __init__(self, most: int) -> None:
        super().__init__(f"This request can carry {most // 2**20} MB at most. Split it.")


class InputGuard:
    def __init__(self, app: ASGIApp, own_readers: re.Pattern[str]) -> None:
        """The paths that match `own_readers` read their bodies themselves: a file once they have
        checked access, or a webhook's payload byte for byte as it was signed."""
        self._app = app
        self._own_readers = own_readers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise InvalidRequest(NUL)
            is_raw = self._own_readers.fullmatch(scope["path"])
            body = None if is_raw else await _json(Request(scope, receive))
        except ClientDisconnect:
            return
        except CortexError as error:
            await answer(error.status, error.code, str(error))(scope, receive, send)
            return

        unread: list[Message] = [] if body is None else [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)


async def read_body(request: Request, most: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > most:
        raise BodyTooLarge(most)
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > most:
            raise BodyTooLarge(most)
    return bytes(body)


async def _json(request: Request) -> bytes:
    # Windows editors and PowerShell put a byte order mark before the JSON in a file.
    body = (await read_body(request, MAX_BODY_BYTES)).removeprefix(BOM_UTF8)
    if body:
        if "json" not in request.headers.get("content-type", "").lower():
            raise InvalidRequest("Send the body as JSON, with Content-Type: application/json.")
        _check_json(body)
    return body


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
