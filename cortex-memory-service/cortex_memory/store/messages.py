"""Rows of what was said. Changing them needs the scope's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from cortex_memory.embedder import Vectors
from cortex_memory.message_models import Role, Said
from cortex_memory.models import MemoryVersion, Source
from cortex_memory.store import scopes
from cortex_memory.store.database import UNFLUSHED, Connection
from cortex_memory.store.scopes import Locked

LEFT_OUT = "[…] "
ERASED = "[erased] "
HASHED = "sha256(convert_to({}, 'UTF8'))"


@dataclass(frozen=True)
class MessagePart:
    """A message, or a stretch of a long one."""

    id: UUID
    message_id: UUID
    part: int
    scope: str
    subject: str | None
    conversation_id: str
    key: str
    role: Role
    speaker: str
    sentences: list[str]
    at: datetime
    time_zone: str
    source: Source
    by_agent: bool
    pool_derived: bool
    masked: int
    withdrawn: bool = False

    @property
    def text(self) -> str:
        return "".join(self.sentences)

    def said(self, version: int, has_facts: bool) -> Said:
        text = without(self.sentences, version)
        return Said(**vars(self), text=text, version=version, has_facts=has_facts)


@dataclass(frozen=True)
class Queued:
    part: MessagePart
    skipped: list[int]
    recalled: list[UUID]
    metadata: dict[str, Any] = field(default_factory=dict)


NAMES = [it.name for it in fields(MessagePart)]


def without(sentences: Sequence[str], left_out: int) -> str:
    """The text, less the sentences whose bits are set."""
    text = "".join(LEFT_OUT if left_out >> n & 1 else it for n, it in enumerate(sentences))
    return text.rstrip() if left_out else text


def insert(
    conn: Connection, scope: Locked, parts: Sequence[tuple[MessagePart, Vectors | None]]
) -> None:
    conn.cursor().executemany(
        f"""
        INSERT INTO cortex.memory_messages
            ({", ".join(NAMES)}, execution_id, changed_in, vector, embedded_by)
        VALUES ({", ".join(f"%({name})s" for name in NAMES)}, %(execution_id)s, %(version)s,
            %(vector)b::real[], (SELECT model FROM cortex.memory_embedder))
        """,
        [
            vars(part)
            | {
                "source": Jsonb(part.source.model_dump(mode="json")),
                "execution_id": part.source.execution_id,
                "version": scope.version,
                "vector": None if vector is None else vector.tolist(),
            }
            for part, vector in parts
        ],
    )


def queue(conn: Connection, queued: Sequence[Queued], background: bool) -> None:
    conn.cursor().executemany(
        """
        INSERT INTO cortex.memory_learning
            (scope, part_id, execution_id, skipped, recalled, background, metadata)
        VALUES (%s, %s, %s, %s, %s, %s, %s)
        """,
        [
            (
                p.scope,
                p.id,
                p.source.execution_id,
                it.skipped,
                it.recalled,
                background,
                Jsonb(it.metadata),
            )
            for it in queued
            for p in [it.part]
        ],
    )


def parts_where(
    conn: Connection, condition: str, *values: object, prepare: bool = False
) -> list[MessagePart]:
    """In the order in which they were stored."""
    rows = conn.execute(
        f"SELECT {', '.join(NAMES)} FROM cortex.memory_messages s WHERE {condition} ORDER BY place",
        values,
        prepare=prepare,
    )
    return [MessagePart(source=Source(**row.pop("source")), **row) for row in rows]


def twins(conn: Connection, part: MessagePart) -> list[MessagePart]:
    """The same words in the other scopes that its run wrote to."""
    if part.source.execution_id is None:
        return []
    same = "execution_id = %s AND key = %s AND part = %s AND id <> %s"
    values = part.source.execution_id, part.key, part.part, part.id
    return parts_where(conn, same, *values, prepare=True)


def by_key(
    conn: Connection, scope_key: str, keys: list[str], conversation_id: str | None
) -> dict[str, UUID]:
    """Erased messages too."""
    rows = conn.execute(
        f"""
        SELECT key, id FROM cortex.memory_messages
        WHERE scope = %(scope)s AND key = ANY(%(keys)s) AND part = 0
            AND conversation_id = coalesce(%(conversation)s, conversation_id)
        UNION ALL
        SELECT key, id FROM cortex.memory_erased_messages
        WHERE scope = %(scope)s AND key = ANY(%(keys)s)
            AND conversation = coalesce({HASHED.format("%(conversation)s")}, conversation)
        """,
        {"scope": scope_key, "keys": keys, "conversation": conversation_id},
    )
    return {row["key"]: row["id"] for row in rows}


def latest_keys(
    conn: Connection, scope_key: str, conversation_id: str, count: int | None
) -> list[tuple[str, UUID]]:
    """Oldest first, with those of erased messages. None is all of them."""
    rows = conn.execute(
        f"""
        SELECT key, id, place FROM cortex.memory_messages
        WHERE scope = %(scope)s AND conversation_id = %(conversation)s AND part = 0
        UNION ALL
        SELECT key, id, place FROM cortex.memory_erased_messages
        WHERE scope = %(scope)s AND conversation = {HASHED.format("%(conversation)s")}
        ORDER BY place DESC LIMIT %(count)s
        """,
        {"scope": scope_key, "conversation": conversation_id, "count": count},
    )
    return [(row["key"], row["id"]) for row in rows][::-1]


def erase_where(conn: Connection, condition: str, *values: object) -> None:
    conn.execute(
        f"""
        WITH gone AS (DELETE FROM cortex.memory_messages WHERE {condition} RETURNING *)
        INSERT INTO cortex.memory_erased_messages (id, scope, conversation, place, key)
        SELECT id, scope, {HASHED.format("conversation_id")}, place, key FROM gone WHERE part = 0
        ON CONFLICT DO NOTHING
        """,
        values,
    )


def rewrite(conn: Connection, part: MessagePart, sentences: list[str], masked: int = 0) -> None:
    """Take text out. The vector goes too, and no replica's cache keeps either."""
    scopes.lock_existing(conn, part.scope)
    conn.execute(
        """
        WITH queued AS (
            -- A provider's refusal may quote the text.
            UPDATE cortex.memory_learning SET error = NULL, due_at = now()
            WHERE part_id = %(id)s AND error IS NOT NULL
        )
        UPDATE cortex.memory_messages
        SET sentences = %(sentences)s, masked = masked + %(masked)s, vector = NULL WHERE id = %(id)s
        """,
        {"id": part.id, "sentences": sentences, "masked": masked},
    )
    scopes.renew(conn, [part.scope])


def note_repeat_of_retired(conn: Connection, part_ids: Sequence[UUID]) -> None:
    query = "UPDATE cortex.memory_messages SET repeats_retired = true WHERE id = ANY(%s)"
    conn.execute(query, (list(part_ids),))


def wording(conn: Connection, versions: Sequence[MemoryVersion]) -> dict[UUID, dict[int, str]]:
    parts = {p.id: p for p in parts_where(conn, "id = ANY(%s)", [it.id for it in versions])}
    found: dict[UUID, dict[int, str]] = {}
    for it in versions:
        if it.id in parts:
            found.setdefault(it.id, {})[it.version] = without(parts[it.id].sentences, it.version)
    return found


def record_reads(conn: Connection, said: Sequence[Said], reader: Source) -> None:
    if not said or reader.execution_id is None or reader.node_id is None:
        return
    conn.execute(
        f"""
        INSERT INTO cortex.memory_message_reads (part_id, version, execution_id, node_id, name)
        SELECT id, seen.version, %s, %s, %s FROM cortex.memory_messages s
        JOIN unnest(%s::uuid[], %s::bigint[]) AS seen (id, version) USING (id)
        WHERE {UNFLUSHED} FOR KEY SHARE OF s ON CONFLICT DO NOTHING
        """,
        (
            reader.execution_id,
            reader.node_id,
            reader.name,
            [it.id for it in said],
            [it.version for it in said],
        ),
    )
