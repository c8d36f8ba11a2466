"""The lock that every change to a scope takes, and the version that tells caches about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from cortex_memory.calls import require_caller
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
        require_caller()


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
            prepare=True,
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
        prepare=True,
    ).fetchone()
    return None if row is None else Locked(**row)


def lock_holders(conn: Connection, memory_ids: Iterable[UUID]) -> dict[str, Locked]:
    """Lock the scopes that hold these memories. Some of those may be erased by then."""
    rows = conn.execute(
        "SELECT DISTINCT scope FROM cortex.memories WHERE id = ANY(%s)", (list(memory_ids),)
    )
    return lock_keys(conn, [row["scope"] for row in rows])


def lock_keys(conn: Connection, keys: Iterable[str]) -> dict[str, Locked]:
    """Those of the scopes that exist."""
    return {key: scope for key in sorted(set(keys)) if (scope := lock_existing(conn, key))}


def renew(conn: Connection, keys: Iterable[str]) -> None:
    """Make every replica drop what it has cached of these scopes."""
    conn.execute(
        "UPDATE cortex.memory_scopes SET generation = gen_random_uuid() WHERE key = ANY(%s)",
        (list(keys),),
    )


def state(conn: Connection, key: str) -> ScopeState | None:
    # A restart may be a failover or a restore, which can turn versions back.
    row = conn.execute(
        """
        SELECT generation::text || pg_postmaster_start_time() AS generation, version
        FROM cortex.memory_scopes WHERE key = %s
        """,
        (key,),
        prepare=True,
    ).fetchone()
    return None if row is None else ScopeState(**row)


def set_newest_wins(conn: Connection, pool: Scope, newest_wins: bool) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_scopes (key, owner_id, pool_id, newest_wins)
        VALUES (%s, %s, %s, %s) ON CONFLICT (key) DO UPDATE SET newest_wins = excluded.newest_wins
        """,
        (pool.key, pool.owner_id, pool.pool_id, newest_wins),
    )


def newest_wins(conn: Connection, scope: Scope) -> bool:
    row = conn.execute(
        "SELECT FROM cortex.memory_scopes WHERE owner_id = %s AND pool_id = %s AND newest_wins",
        (scope.owner_id, scope.pool_id),
    ).fetchone()
    return row is not None


def family(conn: Connection, pool: Scope) -> list[str]:
    """The keys of a pool and of its agents' private memories."""
    rows = conn.execute(
        "SELECT key FROM cortex.memory_scopes WHERE owner_id = %s AND pool_id = %s",
        (pool.owner_id, pool.pool_id),
    )
    return [row["key"] for row in rows]
