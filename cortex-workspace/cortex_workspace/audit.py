"""Who did what in an org. An entry never quotes a memory, since those must be erasable."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page, Schema
from cortex_workspace.accounts.models import User

Action = Literal[
    "invited",
    "revoked",
    "joined",
    "changed_role",
    "removed",
    "left",
    "shared",
    "configured",
    "deleted",
    "corrected",
    "retired",
    "restored",
    "confirmed",
    "erased",
    "resolved",
    "undid",
    "approved",
    "rejected",
]


class Entry(Schema):
    id: UUID
    actor: str  # Their address at the time.
    action: Action
    detail: str
    at: datetime


async def record(db: Queries, org_id: UUID | None, user: User, action: Action, detail: str) -> None:
    """Nothing is recorded of what is personal."""
    if org_id:
        await db.execute(
            """
            INSERT INTO cortex.audit_log (org_id, actor, action, detail)
            SELECT id, $2, $3, $4 FROM cortex.orgs WHERE id = $1
            """,
            org_id,
            user.email,
            action,
            detail,
        )


async def read(
    db: Queries, org_id: UUID, action: Action | None, limit: int, cursor: str | None
) -> Page[Entry]:
    rows = await db.fetch(
        """
        SELECT * FROM cortex.audit_log
        WHERE org_id = $1 AND ($2::text IS NULL OR action = $2)
            AND ($3::timestamptz IS NULL OR (at, id) < ($3, $4))
        ORDER BY at DESC, id DESC LIMIT $5
        """,
        org_id,
        action,
        *read_cursor(cursor),
        limit + 1,
    )
    return page_of([Entry(**row) for row in rows], limit, lambda entry: (entry.at, entry.id))
