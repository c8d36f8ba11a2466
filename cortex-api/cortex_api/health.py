from typing import Literal

from fastapi import APIRouter

from cortex_api.services import Cortex
from cortex_core.readiness import check_database, promptly
from cortex_core.schema import Schema

router = APIRouter(tags=["health"])


class Health(Schema):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def health(cortex: Cortex) -> Health:
    """Readiness: requests can be served."""
    await promptly(cortex.disk.check())
    await check_database(cortex.db)
    return Health()


@router.get("/health/live")
async def liveness() -> Health:
    """The process answers. A restart would not cure what else may be wrong."""
    return Health()
