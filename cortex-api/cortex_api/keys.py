from fastapi import APIRouter

from cortex_api.access import Caller, Editing, InPerson
from cortex_api.canvases import Naming
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Page, Strict
from cortex_core.text import read_id
from cortex_workspace.accounts.api_keys import ApiKey, NewApiKey

router = APIRouter(prefix="/keys", tags=["accounts"])


class KeyRequest(Naming, Strict):
    """With neither id, the key can do all that its owner can."""

    canvas_id: str | None = None
    pool_id: str | None = None


@router.get("")
async def list_keys(caller: Caller, cortex: Cortex, paging: Paging) -> Page[ApiKey]:
    return paging.of(await cortex.api_keys.list(caller))


@router.post("")
async def create_key(
    new: KeyRequest, caller: InPerson, editing: Editing, cortex: Cortex
) -> NewApiKey:
    if new.canvas_id is not None and new.pool_id is not None:
        raise InvalidRequest("A key is for one canvas or for one pool. Make one of each.")
    return await cortex.api_keys.create(
        caller,
        new.name,
        canvas_id=None if new.canvas_id is None else (await editing.canvas(new.canvas_id)).id,
        pool_id=None if new.pool_id is None else (await editing.pool(new.pool_id)).id,
    )


@router.delete("", status_code=204)
async def revoke_all_keys(caller: InPerson, cortex: Cortex) -> None:
    await cortex.api_keys.revoke_all(caller)


@router.delete("/{key_id}", status_code=204)
async def revoke_key(key_id: str, caller: Caller, cortex: Cortex) -> None:
    await cortex.api_keys.revoke(caller, read_id(key_id, "key"))
