"""Recognising a fact that a scope has held before."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from psycopg.types.json import Jsonb

from cortex_core.words import fingerprint
from cortex_memory.models import FILING_IDS
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import EmbeddedFact
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class Earlier:
    id: UUID
    # "retired" and "outvoted" are a person's doing: outright, or in favour of another fact.
    fate: Literal["active", "retired", "outvoted", "superseded", "undone"]


def filed_alike(one: str, other: str) -> str:
    """SQL that compares the ids in two expressions for metadata."""
    return " AND ".join(
        f"{one} ->> '{name}' IS NOT DISTINCT FROM {other} ->> '{name}'" for name in FILING_IDS
    )


def find(conn: Connection, scope: Locked, draft: EmbeddedFact) -> Earlier | None:
    """The active or else latest memory of the subject that has, or has absorbed, this wording.

    An active one must be filed under the same ids. What has ended has ended under all of them.
    """
    row = conn.execute(
        f"""
        SELECT m.id, CASE
            WHEN m.status = 'active' THEN 'active'
            WHEN last.event IN ('undone', 'unsupported') THEN 'undone'
            WHEN m.status = 'retired' AND m.successor_id IS NULL THEN 'retired'
            WHEN m.status = 'retired' OR last.event = 'merged' THEN 'outvoted'
            ELSE 'superseded'
        END AS fate
        FROM cortex.memories worded
        JOIN cortex.memories m ON m.id = coalesce(worded.folded_into, worded.id)
        LEFT JOIN LATERAL (
            SELECT id, event FROM cortex.memory_history
            WHERE memory_id = m.id AND event <> 'edited' ORDER BY id DESC LIMIT 1
        ) last ON true
        WHERE worded.scope = %(scope)s AND worded.fingerprint = %(print)s
            AND worded.subject IS NOT DISTINCT FROM %(subject)s
            AND (m.status <> 'active' OR {filed_alike("m.metadata", "%(metadata)s::jsonb")})
        ORDER BY m.status = 'active' DESC, last.id DESC LIMIT 1
        """,
        {
            "scope": scope.key,
            "print": fingerprint(draft.text),
            "subject": draft.subject,
            "metadata": Jsonb(draft.metadata),
        },
        prepare=True,
    ).fetchone()
    return None if row is None else Earlier(**row)
