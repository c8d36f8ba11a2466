"""Recording what memory work cost."""

from uuid import UUID

from psycopg.types.json import Jsonb

from cortex_core.providers import meter
from cortex_memory.scopes import Scope
from cortex_memory.store.database import Connection


def record(
    conn: Connection, spent: meter.Spent, scope_key: str, memory_id: UUID, execution_id: UUID | None
) -> None:
    """It counts toward the run's canvas if that has the pool's owner, and else toward the pool."""
    scope = Scope.of_key(scope_key)
    canvas = conn.execute(
        """
        SELECT canvas_id AS id FROM cortex.executions
        WHERE id = %s AND pools -> canvas_id::text ->> 'owner_id' = %s
        """,
        (execution_id, str(scope.owner_id)),
        prepare=True,
    ).fetchone()
    rows = meter.rows_of(
        spent,
        owner_id=scope.owner_id,
        canvas_id=canvas["id"] if canvas else scope.pool_id,
        execution_id=execution_id,
        memory_id=memory_id,
        purpose="memory",
    )
    conn.execute(
        f"{meter.INSERT} FROM jsonb_populate_recordset(NULL::cortex.usage, %s)",
        (Jsonb(rows),),
        prepare=True,
    )
