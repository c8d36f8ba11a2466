from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import Position
from cortex_core.schema import Schema
from cortex_memory.scopes import Scope

# A private run's proposals are as private as the run.
VISIBLE = """
    SELECT proposal.*, NOT for_org AS private FROM cortex.proposals proposal
    JOIN cortex.run_access run ON run.id = execution_id
    WHERE pool_id = $1 AND viewer_id = $2
"""


class Pending(Schema):
    memory_id: UUID
    execution_id: UUID
    agent_id: str | None  # Set when it is for that agent's private memory.
    private: bool  # Only its run's starter sees it.
    created_at: datetime


class Held(Schema):
    """A run's scratch scope, and where its facts are meant for."""

    execution_id: UUID
    scratch: str
    pool_id: UUID
    agent_id: str | None


async def hold(db: Queries, execution_id: UUID, meant_for: Mapping[str, Scope]) -> None:
    await db.execute(
        """
        INSERT INTO cortex.proposal_scopes (execution_id, scratch, pool_id, agent_id)
        SELECT id, held.* FROM cortex.executions, unnest($2::text[], $3::uuid[], $4::text[]) AS held
        WHERE id = $1
        ON CONFLICT DO NOTHING
        """,
        execution_id,
        list(meant_for),
        [scope.pool_id for scope in meant_for.values()],
        [scope.agent_id for scope in meant_for.values()],
    )


async def held(db: Queries, pool_id: UUID | None) -> dict[Held, bool]:
    """Each with whether its run has ended. None is every pool."""
    rows = await db.fetch(
        """
        SELECT held.*, ended_at IS NOT NULL AS ended FROM cortex.proposal_scopes held
        JOIN cortex.executions run ON run.id = execution_id
        WHERE $1::uuid IS NULL OR pool_id = $1 ORDER BY run.created_at
        """,
        pool_id,
    )
    return {Held(**row): row["ended"] for row in rows}


async def insert(db: Queries, scope: Held, memory_ids: list[UUID], complete: bool) -> None:
    await db.execute(
        """
        WITH released AS (
            DELETE FROM cortex.proposal_scopes WHERE $6 AND (execution_id, scratch) = ($1, $2)
        )
        INSERT INTO cortex.proposals (memory_id, execution_id, pool_id, agent_id)
        SELECT unnest($5::uuid[]), id, $3, $4 FROM cortex.executions WHERE id = $1
        ON CONFLICT DO NOTHING
        """,
        scope.execution_id,
        scope.scratch,
        scope.pool_id,
        scope.agent_id,
        memory_ids,
        complete,
    )


async def for_pool(
    db: Queries, pool_id: UUID, user_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[Pending]:
    rows = await db.fetch(
        f"""
        {VISIBLE} AND ($3::timestamptz IS NULL OR (proposal.created_at, memory_id) < ($3, $4))
        ORDER BY proposal.created_at DESC, memory_id DESC LIMIT $5
        """,
        pool_id,
        user_id,
        *before,
        limit,
    )
    return [Pending(**row) for row in rows]


async def by_ids(db: Queries, pool_id: UUID, user_id: UUID, ids: list[UUID]) -> list[Pending]:
    query = f"{VISIBLE} AND memory_id = ANY($3) ORDER BY proposal.created_at"
    return [Pending(**row) for row in await db.fetch(query, pool_id, user_id, ids)]


async def meant_for(db: Queries, pool_id: UUID) -> list[tuple[UUID, str | None]]:
    """Each run that has written for the pool, with the agent if it was for a private memory."""
    rows = await db.fetch(
        """
        SELECT execution_id, agent_id FROM cortex.proposals WHERE pool_id = $1
        UNION SELECT execution_id, agent_id FROM cortex.proposal_scopes WHERE pool_id = $1
        """,
        pool_id,
    )
    return [(row["execution_id"], row["agent_id"]) for row in rows]


async def delete_for(db: Queries, pool_id: UUID) -> None:
    await db.execute(
        """
        WITH held AS (DELETE FROM cortex.proposal_scopes WHERE pool_id = $1)
        DELETE FROM cortex.proposals WHERE pool_id = $1
        """,
        pool_id,
    )


async def delete(db: Queries, ids: list[UUID]) -> None:
    await db.execute("DELETE FROM cortex.proposals WHERE memory_id = ANY($1)", ids)
