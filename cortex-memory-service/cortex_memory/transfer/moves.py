"""Memories that change scope and keep their ids, so that runs' events still find them."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID, uuid5

from cortex_memory.conflicts.gate import Gate
from cortex_memory.models import Source
from cortex_memory.scopes import Scope
from cortex_memory.store import changes, messages, repeats, scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

SCOPED_TABLES = (
    "learning",
    "rechecks",
    "checks",
    "claim_checks",
    "documents",
    "backlog",
    "aliases",
    "conflicts",
    "erased_messages",
)


def move_pool(conn: Connection, pool: Scope, to: Scope) -> list[str]:
    """Returns the keys that are no more."""
    with scopes.transaction(conn):
        keys = [key for key in sorted(scopes.family(conn, pool)) if scopes.lock_existing(conn, key)]
        newest_wins = scopes.newest_wins(conn, pool)
        for key in keys:
            scope = to.model_copy(update={"agent_id": Scope.of_key(key).agent_id})
            [new] = scopes.lock(conn, [scope])
            for table in ("memories", "memory_messages", "memory_passages"):
                conn.execute(
                    f"UPDATE cortex.{table} SET scope = %s, changed_in = %s WHERE scope = %s",
                    (new.key, new.version, key),
                )
            for table in SCOPED_TABLES:
                query = f"UPDATE cortex.memory_{table} SET scope = %s WHERE scope = %s"
                conn.execute(query, (new.key, key))
        conn.execute("DELETE FROM cortex.memory_scopes WHERE key = ANY(%s)", (keys,))
        if newest_wins:
            scopes.set_newest_wins(conn, to, True)
        return keys


def adopt(
    conn: Connection, gate: Gate, memory_ids: Sequence[UUID], scope: Scope, by: Source
) -> None:
    with scopes.transaction(conn):
        holders = conn.execute(
            "SELECT DISTINCT scope FROM cortex.memories WHERE id = ANY(%s)", (list(memory_ids),)
        )
        locked = scopes.lock(conn, [scope, *(Scope.of_key(row["scope"]) for row in holders)])
        target = next(held for held in locked if held.key == scope.key)
        for memory_id in memory_ids:
            if _move(conn, memory_id, target):
                _copy_quotes(conn, memory_id, target)
                if twin := _twin(conn, memory_id):
                    changes.fold(conn, target, memory_id, twin, changes.Cause(person=by.name))
                else:
                    gate.queue_neighbours(conn, target, memory_id)
        scopes.renew(conn, [held.key for held in locked if held is not target])


def _move(conn: Connection, memory_id: UUID, target: Locked) -> bool:
    """Its other wordings come along. Whatever else tied it to its old scope is dropped."""
    values = {"id": memory_id, "key": target.key, "version": target.version}
    moved = conn.execute(
        """
        UPDATE cortex.memories SET scope = %(key)s, changed_in = %(version)s
        WHERE %(id)s IN (id, folded_into) AND scope <> %(key)s
            AND EXISTS (SELECT FROM cortex.memories WHERE id = %(id)s AND status = 'active')
        """,
        values,
    ).rowcount
    if moved:
        conn.execute(
            """
            WITH checks AS (DELETE FROM cortex.memory_checks WHERE %(id)s IN (a_id, b_id)),
                conflicts AS (
                    DELETE FROM cortex.memory_conflicts WHERE %(id)s IN (a_id, b_id, kept_id)
                ),
                overlapping AS (
                    DELETE FROM cortex.memory_overlaps WHERE %(id)s IN (memory_id, fuller_id)
                )
            UPDATE cortex.memories SET successor_id = NULL
            WHERE successor_id = %(id)s AND scope <> %(key)s
            """,
            values,
        )
    return bool(moved)


def _copy_quotes(conn: Connection, memory_id: UUID, target: Locked) -> None:
    """Only the sentences that a reviewer has seen and accepted leave the run."""
    rows = conn.execute(
        """
        SELECT memory_id, part_id, sentence FROM cortex.memory_quotes
        JOIN cortex.memories m ON m.id = memory_id WHERE m.id = %(id)s OR m.folded_into = %(id)s
        """,
        {"id": memory_id},
    ).fetchall()
    for row in rows:
        [part] = messages.parts_where(conn, "id = %s", row["part_id"])
        copy_id = uuid5(part.id, target.key)
        held = messages.parts_where(conn, "id = %s", copy_id)
        sentences = list(held[0].sentences) if held else [messages.LEFT_OUT] * len(part.sentences)
        sentences[row["sentence"]] = part.sentences[row["sentence"]]
        copy = replace(part, id=copy_id, message_id=copy_id, part=0, scope=target.key)
        if held:
            messages.rewrite(conn, copy, sentences)
        else:
            key = f"{part.key}/{part.part}" if part.part else part.key
            messages.insert(conn, target, [(replace(copy, key=key, sentences=sentences), None)])
        conn.execute(
            """
            UPDATE cortex.memory_quotes SET part_id = %(copy)s
            WHERE (memory_id, part_id, sentence) = (%(memory_id)s, %(part_id)s, %(sentence)s)
            """,
            row | {"copy": copy_id},
        )


def _twin(conn: Connection, memory_id: UUID) -> UUID | None:
    row = conn.execute(
        f"""
        SELECT twin.id FROM cortex.memories new JOIN cortex.memories twin USING (scope, fingerprint)
        WHERE new.id = %s AND twin.id <> new.id AND twin.status = 'active'
            AND twin.subject IS NOT DISTINCT FROM new.subject
            AND {repeats.filed_alike("twin.metadata", "new.metadata")}
        """,
        (memory_id,),
    ).fetchone()
    return None if row is None else row["id"]
