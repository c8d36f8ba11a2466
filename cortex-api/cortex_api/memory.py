from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from cortex_api.access import Caller, OwnPool, own_pool
from cortex_api.http.paging import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_engine.graph.models import Subject
from cortex_memory.models import (
    MAX_MEMORY_CHARS,
    Added,
    Conflict,
    Listing,
    Memory,
    NewMemory,
    Source,
    Status,
)

router = APIRouter(tags=["memory"])


class Addition(Schema):
    pool_id: str
    text: str = Field(max_length=MAX_MEMORY_CHARS)
    subject: Subject = None
    category: str | None = Field(default=None, max_length=64)


class MemoryPage(Page[Memory]):
    total: int  # The pool's active memories, whatever the filters.


@router.post("/memory")
async def add_memory(addition: Addition, caller: Caller, cortex: Cortex) -> Added:
    pool = await own_pool(addition.pool_id, caller, cortex)
    memory = NewMemory(text=addition.text, subject=addition.subject, category=addition.category)
    source = Source(kind="person", name=caller.name or caller.email, user_id=caller.id)
    return await cortex.memory.add(pool, memory, source)


@router.get("/memory")
async def list_memories(
    pool: OwnPool,
    cortex: Cortex,
    q: Annotated[str | None, Query(max_length=MAX_MEMORY_CHARS)] = None,
    subject: Subject = None,
    status: Status = "active",
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> MemoryPage:
    query = (q or "").strip() or None
    page = await cortex.memory.list_memories(
        Listing(scope=pool, query=query, subject=subject, status=status, limit=limit, cursor=cursor)
    )
    return MemoryPage(**dict(page), total=await cortex.memory.count(pool))


@router.get("/conflicts")
async def list_conflicts(
    pool: OwnPool, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Conflict]:
    return await cortex.memory.list_conflicts(pool, limit, cursor)
