"""Permissions as parameter types: a route states what it needs in its signature."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cortex_api.services import Cortex
from cortex_core.errors import Forbidden, NotFound
from cortex_engine.executions.models import Execution
from cortex_memory.scopes import Scope
from cortex_workspace.accounts.errors import SignedOut
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas

Authorization = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
]


def read_id(text: str, thing: str) -> UUID:
    """Ids are opaque to clients, so a malformed one is simply unknown."""
    try:
        return UUID(text)
    except ValueError:
        raise NotFound(thing) from None


async def _caller(authorization: Authorization, cortex: Cortex) -> User:
    if authorization is None:
        raise SignedOut
    return (await cortex.accounts.authenticate(authorization.credentials)).user


Caller = Annotated[User, Depends(_caller)]


async def _admin(caller: Caller) -> User:
    if not caller.is_admin:
        raise Forbidden("Only the first account on this Cortex can change its model provider.")
    return caller


async def own_canvas(canvas_id: str, caller: Caller, cortex: Cortex) -> StoredCanvas:
    return await cortex.canvases.open(caller, read_id(canvas_id, "canvas"))


async def own_execution(execution_id: str, caller: Caller, cortex: Cortex) -> Execution:
    return await cortex.executions.open(caller.id, read_id(execution_id, "run"))


async def own_pool(pool_id: str, caller: Caller, cortex: Cortex) -> Scope:
    canvas = await own_canvas(pool_id, caller, cortex)
    return Scope(owner_id=caller.id, pool_id=canvas.id)


Admin = Annotated[User, Depends(_admin)]
OwnCanvas = Annotated[StoredCanvas, Depends(own_canvas)]
OwnExecution = Annotated[Execution, Depends(own_execution)]
OwnPool = Annotated[Scope, Depends(own_pool)]
