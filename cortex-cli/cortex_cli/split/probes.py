"""The health checks and metrics that the API has, for the services that have no other pages."""

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from cortex_api.http.edge import SecurityHeaders
from cortex_core.db.connection import Database
from cortex_core.errors import CortexError
from cortex_core.readiness import check_database
from cortex_core.settings import Settings
from cortex_core.telemetry.metrics import admit_reader


def with_probes(app: FastAPI, settings: Settings, db: Database | None) -> FastAPI:
    @app.get("/api/health/live")
    async def live() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/health")
    async def ready() -> dict[str, str]:
        if db is not None:
            await check_database(db)
        return {"status": "ok"}

    @app.get("/metrics")
    async def metrics(request: Request) -> Response:
        admit_reader(settings, request.headers)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(CortexError)
    async def refused(_: Request, error: CortexError) -> JSONResponse:
        return JSONResponse({"code": error.code, "message": str(error)}, error.status)

    app.add_middleware(SecurityHeaders)
    return app
