"""Refusals in the shape that another program's client reads."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from cortex_api.http.errors import causes_of
from cortex_core.errors import CortexError, InvalidRequest, TooManyRequests


def error_body(error: CortexError) -> dict[str, Any]:
    """Cortex's own fields, with OpenAI's `error` and Mem0's `detail`."""
    told = {"code": error.code, "message": str(error)}
    kind = "invalid_request_error" if error.status < 500 else "server_error"
    return told | {"detail": str(error), "error": told | {"type": kind, "param": None}}


class DialectRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def translated(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                return _refusal(InvalidRequest(causes_of(error)))
            except CortexError as error:
                return _refusal(error)

        return translated


def _refusal(error: CortexError) -> Response:
    # OpenAI's clients would send a failed turn again, which is a second run.
    headers = {"x-should-retry": "false"}
    if isinstance(error, TooManyRequests):
        headers = {"Retry-After": str(error.retry_after)}
    status = 400 if error.status == InvalidRequest.status else error.status
    return JSONResponse(error_body(error), status, headers)
