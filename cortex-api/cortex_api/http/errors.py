"""Every failure, turned into `{code, message}` in one place."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.disk import DiskFull
from cortex_core.errors import Away, CortexError, InvalidRequest, TooManyRequests
from cortex_core.files.errors import AmbiguousFile, Choice
from cortex_core.schema import Schema
from cortex_engine.graph.problems import InvalidGraph, Problem
from cortex_workspace.canvases.errors import StaleCanvas

log = logging.getLogger(__name__)

MOST_FIELDS_NAMED = 5


class ErrorBody(Schema):
    code: str
    message: str


class InvalidGraphBody(ErrorBody):
    # Present when `code` is "invalid_graph", and on a 404 for something that a node names.
    problems: list[Problem] | None = None


class StaleCanvasBody(ErrorBody):
    node_ids: list[str] | None = None  # Where the two changes clash.


class AmbiguousFileBody(ErrorBody):
    """The extra fields are present when `code` is "ambiguous_file"."""

    question: str | None = None
    option: str | None = None  # The query parameter that takes the chosen value.
    choices: list[Choice] | None = None


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request was refused"},
    "5XX": {"model": ErrorBody, "description": "The database or a model is unavailable"},
}
UNRUNNABLE: dict[int | str, dict[str, Any]] = {
    404: {"model": InvalidGraphBody},
    422: {"model": InvalidGraphBody},
}


def answer(
    status: int, code: str, message: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse({"code": code, "message": message}, status, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(CortexError)
    async def refused(_: Request, error: CortexError) -> JSONResponse:
        headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
        if isinstance(error, TooManyRequests):
            headers = {"Retry-After": str(error.retry_after)}
        return answer(error.status, error.code, str(error), headers)

    @app.exception_handler(InvalidGraph)
    async def invalid_graph(_: Request, error: InvalidGraph) -> JSONResponse:
        body = InvalidGraphBody(code=error.code, message=str(error), problems=error.problems)
        return JSONResponse(body.model_dump(), error.status)

    @app.exception_handler(StaleCanvas)
    async def stale_canvas(_: Request, error: StaleCanvas) -> JSONResponse:
        body = StaleCanvasBody(code=error.code, message=str(error), node_ids=error.node_ids)
        return JSONResponse(body.model_dump(), error.status)

    @app.exception_handler(AmbiguousFile)
    async def ambiguous_file(_: Request, error: AmbiguousFile) -> JSONResponse:
        body = AmbiguousFileBody(code=error.code, message=str(error), **vars(error))
        return JSONResponse(body.model_dump(), error.status)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return answer(InvalidRequest.status, InvalidRequest.code, causes_of(error))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        message = f"{request.method} {request.url.path}: {error.detail}."
        code = HTTPStatus(error.status_code).name.lower()
        return answer(error.status_code, code, message, error.headers)

    @app.exception_handler(Away)
    async def away(request: Request, error: Away) -> JSONResponse:
        return _disk_full(request, error) or await refused(request, error)

    async def database_away(request: Request, error: Exception) -> JSONResponse:
        if response := _disk_full(request, error):
            return response
        log.warning("The database is unreachable: %s", error)
        message = "The database is unreachable just now. Try again in a moment."
        return answer(503, "database_unavailable", message, {"Retry-After": "1"})

    for kind in CONNECTION_LOST:
        app.add_exception_handler(kind, database_away)

    @app.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> JSONResponse:
        return answer(500, CortexError.code, "Cortex hit a fault. The server's log has the cause.")


def _disk_full(request: Request, error: Exception) -> JSONResponse | None:
    if not request.app.state.services.disk.explains(error):
        return None
    log.error("The disk is full. Make room for the database and for temporary files.")
    return answer(DiskFull.status, DiskFull.code, str(DiskFull()))


def causes_of(error: RequestValidationError) -> str:
    """Only places and causes: the rejected value may be a password or a key."""
    return " ".join(dict.fromkeys(map(_cause, error.errors()[:MOST_FIELDS_NAMED])))


def _cause(found: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in found["loc"][1:]) or found["loc"][0]
    return f"{place}: {found['msg'].removeprefix('Value error, ')}"[:400] + "."
