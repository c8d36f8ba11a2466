"""Permissions as parameter types: a route states what it needs in its signature.

An id in a request's body goes through the same functions, which take the role that it needs.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from inspect import Signature, signature
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from cortex_api import narrow_keys
from cortex_api.services import Services, services_of
from cortex_core.errors import Forbidden, NotFound
from cortex_core.text import read_id
from cortex_engine.approvals.models import ListedApproval
from cortex_engine.batches.models import Batch
from cortex_engine.evaluations.results import Evaluation
from cortex_engine.executions.models import Execution
from cortex_memory.message_models import Message
from cortex_memory.models import Conflict, Memory, Source
from cortex_memory.scopes import Scope
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.api_keys import ApiKey
from cortex_workspace.accounts.errors import KeyTooNarrow, SignedOut
from cortex_workspace.accounts.models import User
from cortex_workspace.accounts.sessions import Bearer
from cortex_workspace.attachments.models import Attachment
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.orgs.models import Org
from cortex_workspace.pools.models import Pool

Authorization = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
]


async def _bearer(request: Request, authorization: Authorization) -> Bearer:
    """Once for each request. It is called rather than depended on, because FastAPI would walk
    its own dependencies again for every use."""
    if not hasattr(request.state, "bearer"):
        if authorization is None:
            raise SignedOut
        cortex = await services_of(request)
        found = await cortex.sessions.authenticate(authorization.credentials, narrow=True)
        if key := found.narrow_key:
            allowed = narrow_keys.CANVAS_ROUTES if key.canvas_id else narrow_keys.POOL_ROUTES
            if request.scope["route"].name not in allowed:
                raise KeyTooNarrow(key.canvas_id is not None)
        cortex.allowances.count_request(found.user.id)
        request.state.bearer = found
    bearer: Bearer = request.state.bearer
    return bearer


async def _caller(request: Request, authorization: Authorization) -> User:
    return (await _bearer(request, authorization)).user


Caller = Annotated[User, Depends(_caller)]


async def _in_person(request: Request, authorization: Authorization) -> User:
    bearer = await _bearer(request, authorization)
    if bearer.expires_at is None:
        raise Forbidden("An API key cannot change its account or make other keys. Sign in.")
    return bearer.user


def require_admin(user: User) -> User:
    if not user.is_admin:
        raise Forbidden("Only an admin of this Cortex can do that, since it bears on everyone.")
    return user


async def _admin(caller: Caller) -> User:
    return require_admin(caller)


async def _author(caller: Caller) -> Source:
    return Source(kind="person", name=caller.label, user_id=caller.id)


async def _address(request: Request) -> str:
    return request.client.host if request.client else ""


@dataclass(frozen=True)
class Opener:
    """Opens things by their ids, for one person and for what one role may do with them."""

    cortex: Services
    user: User
    need: Role
    key: ApiKey | None = None  # One that is limited to a canvas or a pool.

    @property
    def key_id(self) -> UUID | None:
        return self.key.id if self.key else None

    async def org(self, org_id: str) -> Org:
        if self.key:
            raise NotFound("org")
        return await self.cortex.orgs.open(self.user, read_id(org_id, "org"), self.need)

    async def home(self, org_id: str | None) -> UUID | None:
        """Where something new goes: into that org, or with None among one's own things."""
        return None if org_id is None else (await self.org(org_id)).id

    async def canvas(self, canvas_id: str) -> StoredCanvas:
        wanted = read_id(canvas_id, "canvas")
        if self.key and wanted != self.key.canvas_id:
            raise NotFound("canvas")
        return await self.cortex.canvases.open(self.user, wanted, self.need)

    async def execution(self, execution_id: str) -> Execution:
        run_id = read_id(execution_id, "run")
        run = await self.cortex.executions.open(self.user.id, run_id, self.need)
        if self.key and run.caller_id != self.key.id:
            raise NotFound("run")
        return run

    async def batch(self, batch_id: str) -> Batch:
        return await self.cortex.batches.open(self.user, read_id(batch_id, "batch"), self.need)

    async def evaluation(self, evaluation_id: str) -> Evaluation:
        wanted = read_id(evaluation_id, "evaluation")
        return await self.cortex.evaluations.open(self.user, wanted, self.need)

    async def approvals(self, approval_ids: list[str]) -> list[ListedApproval]:
        ids = [read_id(text, "approval") for text in approval_ids]
        return await self.cortex.approvals.open(self.user, ids, self.need)

    async def approval(self, approval_id: str) -> ListedApproval:
        return (await self.approvals([approval_id]))[0]

    async def attachment(self, attachment_id: str) -> Attachment:
        ids = [read_id(attachment_id, "attachment")]
        return (await self.cortex.attachments.open(self.user, ids))[0]

    async def pool(self, pool_id: str) -> Pool:
        wanted = read_id(pool_id, "pool")
        if self.key and wanted != self.key.pool_id:
            raise NotFound("pool")
        return await self.cortex.pools.open(self.user, wanted, self.need)

    async def memories(self, memory_ids: list[str]) -> list[Memory]:
        """All of them, or none."""
        wanted = {read_id(memory_id, "memory") for memory_id in memory_ids}
        memories = await self.cortex.memory.get_many(list(wanted))
        if len(memories) < len(wanted):
            raise NotFound("memory")
        for scope in {memory.scope for memory in memories}:
            await self.pool_of(scope, "memory")
        return memories

    async def memory(self, memory_id: str) -> Memory:
        return (await self.memories([memory_id]))[0]

    async def message(self, message_id: str) -> Message:
        message = await self.cortex.memory.get_message(read_id(message_id, "message"))
        if message is None:
            raise NotFound("message")
        await self.pool_of(message.scope, "message")
        return message

    async def conflict(self, conflict_id: str) -> Conflict:
        conflict = await self.cortex.memory.get_conflict(read_id(conflict_id, "conflict"))
        if conflict is None:
            raise NotFound("conflict")
        await self.pool_of(conflict.a.scope, "conflict")
        return conflict

    async def pool_of(self, scope_key: str, thing: str) -> Pool:
        """On a shared canvas, one pool id stands for a different scope for each person."""
        scope = Scope.of_key(scope_key)
        if self.key and scope.pool_id != self.key.pool_id:
            raise NotFound(thing)
        pool = await self.cortex.pools.find(self.user, scope.pool_id)
        return granted(pool if pool and pool.owner_id == scope.owner_id else None, self.need, thing)


def _opener(need: Role) -> Any:
    async def opener(request: Request, authorization: Authorization) -> Opener:
        bearer = await _bearer(request, authorization)
        return Opener(await services_of(request), bearer.user, need, bearer.narrow_key)

    return Depends(opener)


def _opened(need: Role, open_one: Callable[[Opener, str], Awaitable[object]]) -> Any:
    """The id comes from the path or the query, under the name of the opener's parameter."""
    _, id_parameter = signature(open_one).parameters.values()
    opener_parameter = id_parameter.replace(
        name="opener", annotation=Annotated[Opener, _opener(need)]
    )

    async def dependency(opener: Opener, **ids: str) -> object:
        return await open_one(opener, *ids.values())

    dependency.__signature__ = Signature([opener_parameter, id_parameter])  # type: ignore[attr-defined]
    return Depends(dependency)


async def _space(
    viewing: Annotated[Opener, _opener("viewer")],
    org_id: Annotated[str | None, Query(description="An org's id, or `personal`")] = None,
) -> UUID | None:
    if org_id == "personal":
        return viewing.user.id
    return (await viewing.org(org_id)).id if org_id else None


def scope_of(pool: Pool, agent_id: str | None = None) -> Scope:
    return Scope(owner_id=pool.owner_id, pool_id=pool.id, agent_id=agent_id)


Address = Annotated[str, Depends(_address)]
Admin = Annotated[User, Depends(_admin)]
Author = Annotated[Source, Depends(_author)]
InPerson = Annotated[User, Depends(_in_person)]
Space = Annotated[UUID | None, Depends(_space)]
Viewing = Annotated[Opener, _opener("viewer")]
Editing = Annotated[Opener, _opener("editor")]

VisibleApproval = Annotated[ListedApproval, _opened("viewer", Opener.approval)]
VisibleAttachment = Annotated[Attachment, _opened("viewer", Opener.attachment)]
VisibleBatch = Annotated[Batch, _opened("viewer", Opener.batch)]
VisibleCanvas = Annotated[StoredCanvas, _opened("viewer", Opener.canvas)]
VisibleConflict = Annotated[Conflict, _opened("viewer", Opener.conflict)]
VisibleEvaluation = Annotated[Evaluation, _opened("viewer", Opener.evaluation)]
VisibleExecution = Annotated[Execution, _opened("viewer", Opener.execution)]
VisibleMemory = Annotated[Memory, _opened("viewer", Opener.memory)]
VisibleOrg = Annotated[Org, _opened("viewer", Opener.org)]
VisiblePool = Annotated[Pool, _opened("viewer", Opener.pool)]

EditableApproval = Annotated[ListedApproval, _opened("editor", Opener.approval)]
EditableBatch = Annotated[Batch, _opened("editor", Opener.batch)]
EditableCanvas = Annotated[StoredCanvas, _opened("editor", Opener.canvas)]
EditableConflict = Annotated[Conflict, _opened("editor", Opener.conflict)]
EditableEvaluation = Annotated[Evaluation, _opened("editor", Opener.evaluation)]
EditableExecution = Annotated[Execution, _opened("editor", Opener.execution)]
EditableMemory = Annotated[Memory, _opened("editor", Opener.memory)]
EditableMessage = Annotated[Message, _opened("editor", Opener.message)]
EditablePool = Annotated[Pool, _opened("editor", Opener.pool)]

ManagedCanvas = Annotated[StoredCanvas, _opened("admin", Opener.canvas)]
ManagedOrg = Annotated[Org, _opened("admin", Opener.org)]
OwnedCanvas = Annotated[StoredCanvas, _opened("owner", Opener.canvas)]
OwnedOrg = Annotated[Org, _opened("owner", Opener.org)]
