"""Wordings that a person has corrected since, which an old file must not bring back."""

from collections import defaultdict
from dataclasses import dataclass

from psycopg.rows import DictRow

from cortex_core.words import fingerprint
from cortex_memory.models import Source
from cortex_memory.records import Record
from cortex_memory.store import sources
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class Corrections:
    by_wording: dict[bytes, list[DictRow]]

    def outdate(self, record: Record) -> bool:
        """Unless the row is dated after the correction, or has a history of its own."""
        if record.history or record.message:
            return False
        return any(
            # A memory from this very file may since have been given another subject.
            (row["subject"] == record.subject or (row["from_file"] and row["was_refiled"]))
            and (record.created_at is None or record.created_at <= row["corrected_at"])
            for row in self.by_wording.get(fingerprint(record.text), ())
        )


def in_scope(conn: Connection, scope: Locked, source: Source) -> Corrections:
    rows = conn.execute(
        """
        SELECT old.text, m.subject, next.at AS corrected_at, next.text = old.text AS was_refiled,
            EXISTS (
                SELECT FROM cortex.memory_sources WHERE memory_id = m.id AND writer = %s
            ) AS from_file
        FROM cortex.memories m
        JOIN cortex.memory_history old ON old.memory_id = m.id AND old.text IS NOT NULL
        JOIN cortex.memory_history next ON next.memory_id = m.id AND next.text IS NOT NULL
            AND next.version = old.version + 1
        WHERE m.scope = %s AND m.version > 1
        """,
        (sources.writer_of(source), scope.key),
    )
    by_wording = defaultdict(list)
    for row in rows:
        by_wording[fingerprint(row["text"])].append(row)
    return Corrections(by_wording)
