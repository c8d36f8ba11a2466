"""The lock that every change to a scope takes, and the version that tells caches about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from cortex_memory.scopes import Scope
from cortex_memory.store.database import Connection


@dataclass(frozen=True)
class Locked:
    """Proof that the transaction holds a scope. Changed memories are stamped with `version`."""

    key: str
    version: int


@dataclass(frozen=True)
class ScopeState:
    generation: str  # Versions compare only within one generation.
    version: int


@contextmanager
def transaction(conn: Connection) -> Iterator[None]:
    with conn.transaction():
        # A replica that freezes while it holds a scope must not stop the others for long.
        conn.execute(
            "SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL lock_timeout = '30s'"
        )
        yield


def lock(conn: Connection, scopes: Iterable[Scope]) -> list[Locked]:
    """Lock the scopes, creating the new ones. One order for everybody prevents deadlocks."""
    locked = []
    for scope in sorted(set(scopes), key=lambda scope: scope.key):
        [row] = conn.execute(
            """
            INSERT INTO cortex.memory_scopes AS s (key, owner_id, pool_id) VALUES (%s, %s, %s)
            ON CONFLICT (key) DO UPDATE SET version = s.version + 1
            RETURNING key, version
            """,
            (scope.key, scope.owner_id, scope.pool_id),
        )
        locked.append(Locked(**row))
    return locked


def lock_existing(conn: Connection, key: str) -> Locked | None:
    row = conn.execute(
        """
        UPDATE cortex.memory_scopes SET version = version + 1 WHERE key = %s
        RETURNING key, version
        """,
        (key,),
    ).fetchone()
    return None if row is None else Locked(**row)


def state(conn: Connection, key: str) -> ScopeState | None:
    # A restart may be a failover or a restore, which can turn versions back.
    row = conn.execute(
        """
        SELECT generation::text || pg_postmaster_start_time() AS generation, version
        FROM cortex.memory_scopes WHERE key = %s
        """,
        (key,),
    ).fetchone()
    return None if row is None else ScopeState(**row)


def erase_pool(conn: Connection, owner_id: UUID, pool_id: UUID) -> list[str]:
    """Return the keys of the scopes that were erased, along with everything in them."""
    rows = conn.execute(
        "DELETE FROM cortex.memory_scopes WHERE owner_id = %s AND pool_id = %s RETURNING key",
        (owner_id, pool_id),
    )
    return [row["key"] for row in rows]
