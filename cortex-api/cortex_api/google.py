from fastapi import APIRouter
from pydantic import Field

from cortex_api.access import Caller
from cortex_api.services import Cortex
from cortex_core.schema import Schema
from cortex_tools.google.account.connections import GoogleStatus

router = APIRouter(prefix="/v1/agent/integrations/google", tags=["assistant"])


class GoogleConsentPage(Schema):
    url: str


class GoogleReturn(Schema):
    code: str = Field(min_length=1, max_length=2_000)
    state: str = Field(min_length=1, max_length=200)


@router.get("")
async def google_status(caller: Caller, cortex: Cortex) -> GoogleStatus:
    return await cortex.kit.google.status(caller.id)


@router.get("/authorize")
async def authorize_google(caller: Caller, cortex: Cortex) -> GoogleConsentPage:
    return GoogleConsentPage(url=await cortex.kit.google.authorize(caller.id))


@router.post("/connect")
async def connect_google(answer: GoogleReturn, caller: Caller, cortex: Cortex) -> GoogleStatus:
    return await cortex.kit.google.connect(caller.id, answer.code, answer.state)


@router.delete("", status_code=204)
async def disconnect_google(caller: Caller, cortex: Cortex) -> None:
    await cortex.kit.google.disconnect(caller.id)
