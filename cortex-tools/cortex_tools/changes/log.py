"""The record of what each tool call changed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from cortex_core.db.connection import Queries
from cortex_core.db.rows import insert_row
from cortex_core.schema import Schema
from cortex_engine.tools.tool import Call

Kind = Literal["task", "project", "profile", "fact", "told", "heard"]
"""Memory was "told" what it had to keep. It "heard" what it searches for lasting facts."""


class Change(Schema):
    id: UUID
    execution_id: UUID | None
    kind: Kind
    before: dict[str, Any] | None  # None for something new.
    after: dict[str, Any]
    undone: bool
    created_at: datetime


async def record(
    db: Queries,
    call: Call,
    kind: Kind,
    before: BaseModel | None = None,
    after: BaseModel | None = None,
    key: UUID | None = None,
) -> None:
    """Doing it again changes nothing. A call's second change needs a `key` of its own."""
    columns = {
        "id": key or call.key,
        "execution_id": call.source.execution_id,
        "user_id": call.user_id,
        "kind": kind,
        "before": before.model_dump(mode="json") if before else None,
        "after": after.model_dump(mode="json") if after else {},
    }
    await insert_row(db, "changes", columns)


async def made_by(db: Queries, call: Call) -> Change | None:
    """What this call had done before a crash."""
    row = await db.fetchrow("SELECT * FROM cortex.changes WHERE id = $1", call.key)
    return None if row is None else Change(**row)


async def of_runs(db: Queries, user_id: UUID, execution_ids: Sequence[UUID]) -> list[Change]:
    """Newest first."""
    rows = await db.fetch(
        """
        SELECT * FROM cortex.changes WHERE user_id = $1 AND execution_id = ANY($2)
        ORDER BY created_at DESC
        """,
        user_id,
        execution_ids,
    )
    return [Change(**row) for row in rows]


async def mark_undone(db: Queries, change: Change) -> bool:
    """Return False if someone else just has."""
    query = "UPDATE cortex.changes SET undone = true WHERE id = $1 AND NOT undone RETURNING true"
    return bool(await db.fetchval(query, change.id))
