from fastapi import APIRouter

from cortex_api.access import (
    Caller,
    EditablePool,
    Editing,
    Space,
    VisiblePool,
    scope_of,
)
from cortex_api.canvases import Name
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex, Services
from cortex_core.schema import Page, Schema
from cortex_engine.executions import old_runs
from cortex_engine.executions.old_runs import Rechecking
from cortex_engine.graph.models import NodeId
from cortex_memory.reports import Facets, Health, PoolStats
from cortex_workspace import audit
from cortex_workspace.pools.models import Pool
from cortex_workspace.pools.service import require_named

router = APIRouter(prefix="/pools", tags=["pools"])


class NewPool(Schema):
    name: Name
    org_id: str | None = None


class PoolChange(Schema):
    name: Name | None = None
    newest_wins: bool | None = None
    review: bool | None = None  # For an org's admins.


class PoolOverview(Pool, PoolStats):
    pass


@router.get("")
async def list_pools(
    caller: Caller,
    space: Space,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[PoolOverview]:
    """Named pools and each canvas's own, newest first."""
    page = await cortex.pools.list(caller, space, limit, cursor)
    return Page(items=await _overviews(cortex, *page.items), next_cursor=page.next_cursor)


@router.post("")
async def create_pool(new: NewPool, editing: Editing, cortex: Cortex) -> PoolOverview:
    pool = await cortex.pools.create(editing.user, await editing.home(new.org_id), new.name)
    return (await _overviews(cortex, pool))[0]


@router.get("/{pool_id}")
async def get_pool(pool: VisiblePool, cortex: Cortex) -> PoolOverview:
    return (await _overviews(cortex, pool))[0]


@router.patch("/{pool_id}")
async def change_pool(
    pool: EditablePool, change: PoolChange, caller: Caller, cortex: Cortex
) -> PoolOverview:
    if change.review is not None:
        pool = await cortex.pools.set_review(caller, pool, change.review)
    if change.review:
        await cortex.executions.hold_writes(pool.id)
    if change.name is not None:
        pool = await cortex.pools.rename(caller, pool, change.name)
    if change.newest_wins is not None:
        await cortex.memory.set_newest_wins(scope_of(pool), change.newest_wins)
        detail = f"Turned “newest wins” {'on' if change.newest_wins else 'off'} for “{pool.name}”"
        await audit.record(cortex.db, pool.org_id, caller, "configured", detail)
    return (await _overviews(cortex, pool))[0]


@router.delete("/{pool_id}", status_code=204)
async def delete_pool(pool: EditablePool, caller: Caller, cortex: Cortex) -> None:
    """Erase a named pool. Canvases that use it will not start until they are given another."""
    require_named(pool)
    await cortex.executions.bar_writes(pool.owner_id, pool.id)
    await cortex.proposals.erase(scope_of(pool))
    await cortex.memory.erase_pool(pool.owner_id, pool.id)
    await cortex.pools.delete(caller, pool)


@router.post("/{pool_id}/recheck")
async def recheck_old_facts(pool: EditablePool, caller: Caller, cortex: Cortex) -> Rechecking:
    """Have each fact that needs review confirmed, reworded or retired, by what its run said."""
    rechecking = await old_runs.recheck(cortex.db, cortex.memory, scope_of(pool))
    detail = f"Had the old facts of “{pool.name}” rechecked"
    await audit.record(cortex.db, pool.org_id, caller, "corrected", detail)
    return rechecking


@router.post("/{pool_id}/retry-learning")
async def retry_learning(pool: EditablePool, cortex: Cortex) -> PoolOverview:
    """Try again now what the memory model failed on."""
    await cortex.memory.retry_stuck(scope_of(pool))
    return (await _overviews(cortex, pool))[0]


@router.get("/{pool_id}/facets")
async def get_facets(pool: VisiblePool, cortex: Cortex, private: NodeId | None = None) -> Facets:
    return await cortex.memory.facets(scope_of(pool, private))


@router.get("/{pool_id}/health")
async def get_health(pool: VisiblePool, cortex: Cortex, private: NodeId | None = None) -> Health:
    return await cortex.memory.health(scope_of(pool, private))


async def _overviews(cortex: Services, *pools: Pool) -> list[PoolOverview]:
    stats = await cortex.memory.pool_stats([scope_of(pool) for pool in pools])
    return [PoolOverview(**dict(a), **dict(b)) for a, b in zip(pools, stats, strict=True)]
