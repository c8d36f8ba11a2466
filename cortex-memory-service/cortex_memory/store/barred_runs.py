"""Runs that must write no more: what they hold was erased while they were under way."""

from collections.abc import Sequence
from uuid import UUID

from cortex_core.errors import CortexError
from cortex_memory.models import Source
from cortex_memory.scopes import Scope
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

KEPT_DAYS = 365  # A run may wait long for an approval.


class Barred(CortexError):
    status = 409
    code = "pool_erased"

    def __init__(self) -> None:
        super().__init__("The pool was erased during this run, so the run stores nothing in it.")


def bar(conn: Connection, pools_by_run: Sequence[tuple[UUID, UUID]]) -> None:
    conn.execute(
        f"""
        WITH old AS (
            DELETE FROM cortex.memory_barred_runs WHERE at < now() - interval '{KEPT_DAYS} days'
        )
        INSERT INTO cortex.memory_barred_runs (execution_id, pool_id)
        SELECT * FROM unnest(%s::uuid[], %s::uuid[]) ON CONFLICT DO NOTHING
        """,
        ([run for run, _ in pools_by_run], [pool for _, pool in pools_by_run]),
    )


def open_to(conn: Connection, source: Source, locked: list[Locked]) -> list[Locked]:
    """Under the lock, a writer either sees its bar or is followed by the erase. Raises if none."""
    if source.execution_id is None:
        return locked
    rows = conn.execute(
        "SELECT pool_id FROM cortex.memory_barred_runs WHERE execution_id = %s",
        (source.execution_id,),
        prepare=True,
    )
    barred = {row["pool_id"] for row in rows}
    if allowed := [scope for scope in locked if Scope.of_key(scope.key).pool_id not in barred]:
        return allowed
    raise Barred
