from typing import Literal

from fastapi import APIRouter

from cortex_api.services import Cortex
from cortex_core.schema import Schema

router = APIRouter(tags=["health"])


class Health(Schema):
    status: Literal["ok"] = "ok"


@router.get("/health")
async def health(cortex: Cortex) -> Health:
    await cortex.db.execute("SELECT 1")
    return Health()
