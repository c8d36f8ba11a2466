"""What each exchange did, kept so that a replay can report it without doing it again."""

from dataclasses import dataclass, field
from uuid import UUID

from cortex_memory.models import Exchange, Remembered
from cortex_memory.store import memories
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked


@dataclass
class Written:
    added: list[UUID] = field(default_factory=list)
    repeated: list[UUID] = field(default_factory=list)
    still_retired: list[UUID] = field(default_factory=list)


def save(
    conn: Connection, scope: Locked, exchange: Exchange, written: Written, failures: list[str]
) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_receipts
            (scope, key, subject, execution_id, added, repeated, failures)
        VALUES (%s, %s, %s, %s, %s, %s, %s)
        """,
        (
            scope.key,
            exchange.key,
            exchange.subject,
            exchange.writer.execution_id,
            written.added,
            written.repeated,
            failures,
        ),
    )


def report(conn: Connection, exchange: Exchange) -> Remembered | None:
    """None if the exchange has not been stored."""
    keys = [scope.key for scope in exchange.scopes]
    rows = conn.execute(
        """
        SELECT added, repeated, failures FROM cortex.memory_receipts
        WHERE scope = ANY(%s) AND key = %s ORDER BY array_position(%s::text[], scope)
        """,
        (keys, exchange.key, keys),
    ).fetchall()
    if not rows:
        return None
    added = [memory_id for row in rows for memory_id in row["added"]]
    repeated = [memory_id for row in rows for memory_id in row["repeated"]]
    found = memories.by_id(conn, added + repeated)
    return Remembered(
        added=[found[memory_id] for memory_id in added if memory_id in found],
        repeated=[found[memory_id] for memory_id in repeated if memory_id in found],
        failures=list(dict.fromkeys(failure for row in rows for failure in row["failures"])),
    )
