from fastapi import APIRouter

from cortex_api.access import Caller, InPerson
from cortex_api.canvases import Naming
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.schema import Page
from cortex_core.text import read_id
from cortex_workspace.accounts.api_keys import ApiKey, NewApiKey

router = APIRouter(prefix="/keys", tags=["accounts"])


@router.get("")
async def list_keys(caller: Caller, cortex: Cortex, paging: Paging) -> Page[ApiKey]:
    return paging.of(await cortex.api_keys.list(caller))


@router.post("")
async def create_key(new: Naming, caller: InPerson, cortex: Cortex) -> NewApiKey:
    return await cortex.api_keys.create(caller, new.name)


@router.delete("", status_code=204)
async def revoke_all_keys(caller: InPerson, cortex: Cortex) -> None:
    await cortex.api_keys.revoke_all(caller)


@router.delete("/{key_id}", status_code=204)
async def revoke_key(key_id: str, caller: Caller, cortex: Cortex) -> None:
    await cortex.api_keys.revoke(caller, read_id(key_id, "key"))
