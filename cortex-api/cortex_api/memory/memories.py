import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from cortex_api.access import (
    Author,
    Caller,
    EditableMemory,
    EditablePool,
    Editing,
    Viewing,
    VisibleMemory,
    VisiblePool,
    scope_of,
)
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit, Moment
from cortex_api.memory import audit_entries
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema, Strict
from cortex_engine.graph.models import NodeId, Subject
from cortex_memory.models import (
    MAX_MEMORY_CHARS,
    Added,
    Edit,
    Flag,
    Listing,
    Memory,
    MemoryPage,
    NewMemory,
    Status,
)
from cortex_memory.reports import Network
from cortex_workspace import audit

router = APIRouter(prefix="/memory", tags=["memory"])

MAX_BULK = 1_000
MAX_NETWORK = 500


class Addition(Strict):
    pool_id: str
    text: str
    subject: Subject = None
    category: str | None = None
    metadata: dict[str, Any] = {}


class CountedPage(MemoryPage):
    total: int  # The pool's active memories, whatever the filters.


class Bulk(Schema):
    ids: list[str] = Field(min_length=1, max_length=MAX_BULK)
    action: Literal["retire", "restore", "confirm", "categorize", "erase"]
    category: str | None = None


class BulkResult(Schema):
    memories: list[Memory]  # As they are now; empty after an erase.


class Erased(Schema):
    runs_deleted: int


async def _filters(
    pool: VisiblePool,
    q: Annotated[str | None, Query(max_length=MAX_MEMORY_CHARS)] = None,
    subject: Subject = None,
    status: Status | Literal["any"] = "active",
    agent: Annotated[str | None, Query(description="The node id of a writer")] = None,
    category: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    flag: Flag | None = None,
    needs_review: bool = False,
    as_of: Annotated[Moment | None, Query(description="The facts that held then")] = None,
    known_at: Annotated[Moment | None, Query(description="Those believed then")] = None,
    private: Annotated[NodeId | None, Query(description="This agent's private memory")] = None,
) -> Listing:
    return Listing(
        scope=scope_of(pool, private),
        query=(q or "").strip() or None,
        subject=subject,
        status=status,
        agent=agent or None,
        category=category or None,
        since=since,
        until=until,
        flag=flag,
        needs_review=needs_review,
        as_of=as_of,
        known_at=known_at,
    )


Filters = Annotated[Listing, Depends(_filters)]


@router.post("")
async def add_memory(addition: Addition, editing: Editing, author: Author, cortex: Cortex) -> Added:
    pool = await editing.pool(addition.pool_id)
    memory = NewMemory(**dict(addition))
    return await cortex.memory.add(scope_of(pool), memory, author)


@router.get("")
async def list_memories(
    pool: VisiblePool,
    filters: Filters,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> CountedPage:
    listing = filters.model_copy(update={"limit": limit, "cursor": cursor})
    page, (stats,) = await asyncio.gather(
        cortex.memory.list_memories(listing), cortex.memory.pool_stats([scope_of(pool)])
    )
    return CountedPage(**dict(page), total=stats.memories)


@router.delete("")
async def erase_memories(
    pool: EditablePool,
    caller: Caller,
    cortex: Cortex,
    subject: Subject = None,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> Erased:
    """Erase everything about one subject, its runs included, or empty the pool."""
    if everything == (subject is not None):
        raise InvalidRequest("Give either subject=… to erase one subject, or all=true.")
    if subject is not None:
        return Erased(runs_deleted=await cortex.erasures.erase(caller, subject, pool))
    await cortex.executions.bar_writes(pool.owner_id, pool.id)
    await cortex.proposals.erase(scope_of(pool))
    await cortex.memory.erase_pool(pool.owner_id, pool.id, keep_settings=True)
    await audit.record(cortex.db, pool.org_id, caller, "erased", f"All of “{pool.name}”")
    return Erased(runs_deleted=0)


@router.get("/network")
async def get_network(
    filters: Filters,
    viewing: Viewing,
    cortex: Cortex,
    limit: Annotated[int, Query(ge=1, le=MAX_NETWORK)] = 200,
    around: Annotated[str | None, Query(description="A memory to centre on")] = None,
) -> Network:
    centre = (await viewing.memories([around]))[0].id if around else None
    return await cortex.memory.network(filters.model_copy(update={"limit": limit}), centre)


@router.post("/bulk")
async def change_memories(
    bulk: Bulk, editing: Editing, author: Author, cortex: Cortex
) -> BulkResult:
    """Change all of them or none."""
    memories = await editing.memories(bulk.ids)
    ids = [memory.id for memory in memories]
    if bulk.action == "erase":
        await cortex.memory.erase(ids)
        await audit_entries.record(editing, memories, "erased", "The memories {}")
        return BulkResult(memories=[])
    if bulk.action == "categorize" and not bulk.category:
        raise InvalidRequest("Give the category to put these memories in.")
    edits = {
        "retire": Edit(status="retired"),
        "restore": Edit(status="active"),
        "confirm": Edit(still_true=True),
        "categorize": Edit(category=bulk.category),
    }
    edited = await cortex.memory.edit(ids, edits[bulk.action], author)
    await audit_entries.record_edits(editing, edits[bulk.action], memories, edited)
    return BulkResult(memories=edited)


@router.get("/{memory_id}")
async def get_memory(memory: VisibleMemory) -> Memory:
    return memory


@router.patch("/{memory_id}")
async def edit_memory(
    memory: EditableMemory, edit: Edit, editing: Editing, author: Author, cortex: Cortex
) -> Memory:
    edited = await cortex.memory.edit([memory.id], edit, author)
    await audit_entries.record_edits(editing, edit, [memory], edited)
    return edited[0]


@router.delete("/{memory_id}", status_code=204)
async def erase_memory(memory: EditableMemory, editing: Editing, cortex: Cortex) -> None:
    """Remove its text for good, from its quotes, history, conflicts and runs' events too."""
    await cortex.memory.erase([memory.id])
    await audit_entries.record(editing, [memory], "erased", "The memory {}")
