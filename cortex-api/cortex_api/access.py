"""Permissions as parameter types: a route states what it needs in its signature."""

from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cortex_api.services import Cortex, Services
from cortex_core.errors import Forbidden, NotFound
from cortex_core.text import read_id
from cortex_engine.approvals.models import ListedApproval
from cortex_engine.batches.models import Batch
from cortex_engine.executions.models import Execution
from cortex_memory.models import Conflict, Memory, Source
from cortex_memory.scopes import Scope
from cortex_workspace.accounts.errors import SignedOut
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments.models import Attachment
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.pools.models import Pool

Authorization = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
]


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


async def _own_approval(approval_id: str, caller: Caller, cortex: Cortex) -> ListedApproval:
    return (await cortex.approvals.open(caller, [read_id(approval_id, "approval")]))[0]


async def _own_attachment(attachment_id: str, caller: Caller, cortex: Cortex) -> Attachment:
    return (await cortex.attachments.open(caller, [read_id(attachment_id, "attachment")]))[0]


async def _own_batch(batch_id: str, caller: Caller, cortex: Cortex) -> Batch:
    return await cortex.batches.open(caller, read_id(batch_id, "batch"))


async def own_pool(pool_id: str, caller: Caller, cortex: Cortex) -> Pool:
    return await cortex.pools.open(caller, read_id(pool_id, "pool"))


def scope_of(pool: Pool, agent_id: str | None = None) -> Scope:
    return Scope(owner_id=pool.owner_id, pool_id=pool.id, agent_id=agent_id)


async def own_memories(memory_ids: list[str], caller: User, cortex: Services) -> list[Memory]:
    """All of them, or none."""
    wanted = {read_id(memory_id, "memory") for memory_id in memory_ids}
    memories = await cortex.memory.get_many(list(wanted))
    if len(memories) < len(wanted):
        raise NotFound("memory")
    for scope in {memory.scope for memory in memories}:
        await _check_scope(scope, "memory", caller, cortex)
    return memories


async def _own_memory(memory_id: str, caller: Caller, cortex: Cortex) -> Memory:
    return (await own_memories([memory_id], caller, cortex))[0]


async def _own_conflict(conflict_id: str, caller: Caller, cortex: Cortex) -> Conflict:
    conflict = await cortex.memory.get_conflict(read_id(conflict_id, "conflict"))
    if conflict is None:
        raise NotFound("conflict")
    await _check_scope(conflict.a.scope, "conflict", caller, cortex)
    return conflict


async def _check_scope(key: str, thing: str, caller: User, cortex: Services) -> None:
    scope = Scope.of_key(key)
    pool = await cortex.pools.find(caller, scope.pool_id)
    if pool is None or pool.owner_id != scope.owner_id:
        raise NotFound(thing)


async def _author(caller: Caller) -> Source:
    return Source(kind="person", name=caller.name or caller.email, user_id=caller.id)


Admin = Annotated[User, Depends(_admin)]
Author = Annotated[Source, Depends(_author)]
OwnApproval = Annotated[ListedApproval, Depends(_own_approval)]
OwnAttachment = Annotated[Attachment, Depends(_own_attachment)]
OwnBatch = Annotated[Batch, Depends(_own_batch)]
OwnCanvas = Annotated[StoredCanvas, Depends(own_canvas)]
OwnConflict = Annotated[Conflict, Depends(_own_conflict)]
OwnExecution = Annotated[Execution, Depends(own_execution)]
OwnMemory = Annotated[Memory, Depends(_own_memory)]
OwnPool = Annotated[Pool, Depends(own_pool)]
