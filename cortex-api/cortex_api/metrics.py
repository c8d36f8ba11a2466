"""Prometheus's page, and the measuring of requests."""

from asyncio import to_thread
from contextlib import suppress
from http import HTTPMethod
from time import monotonic

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cortex_api.access import Authorization
from cortex_api.services import Cortex
from cortex_core.errors import Away
from cortex_core.readiness import promptly
from cortex_core.telemetry import metrics
from cortex_engine.executions.totals import publish_census

router = APIRouter(tags=["health"])


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def read_metrics(request: Request, authorization: Authorization, cortex: Cortex) -> Response:
    """For CORTEX_METRICS_TOKEN or an admin."""
    try:
        metrics.admit_reader(cortex.settings, request.headers)
    except metrics.MetricsClosed:
        bearer = authorization and await cortex.sessions.authenticate(authorization.credentials)
        if not (bearer and bearer.user.is_admin):
            raise
    with suppress(Away):  # The rest is of most use during an outage.
        await promptly(publish_census(cortex.db, cortex.settings.worker_timeout))
    return Response(await to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)


class Measured:
    """Requests are counted by the route's name, so that no address makes a new series."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = monotonic(), 0

        async def watch(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, watch)
        except Exception:
            status = 500
            raise
        finally:
            if status:  # Otherwise the client left first.
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
                route = getattr(scope.get("route"), "name", "none")
                metrics.REQUESTS.labels(method, route, status).observe(monotonic() - began)
