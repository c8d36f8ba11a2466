"""Messages and passages put straight into Cortex's tables, with made-up but clustered vectors."""

import struct
from collections.abc import Iterable
from datetime import UTC, datetime
from uuid import uuid4

import numpy as np
import psycopg
from psycopg.types.json import Jsonb

from cortex_memory.embedder import Vectors
from cortex_memory.scopes import Scope

SPREAD = 0.8  # The length of the noise that is added to a cluster's centre.

Said = tuple[str, str, Vectors]  # A subject, a text and its vector.


def scattered(centres: Vectors, seed: int) -> Vectors:
    noise = np.random.default_rng(seed).standard_normal(centres.shape, np.float32)
    vectors = centres + SPREAD * noise / np.sqrt(centres.shape[1])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def add_messages(database_url: str, scope: Scope, embedder: str, said: Iterable[Said]) -> None:
    """Each is a conversation of its own, so that no neighbour bears on its rank."""
    types = {"id": "uuid", "message_id": "uuid", "subject": "text", "conversation_id": "text"}
    types |= {"key": "text", "sentences": "text[]", "vector": "bytea", "part": "int4"}
    types |= dict.fromkeys(("scope", "role", "speaker", "time_zone", "embedded_by"), "text")
    types |= {"at": "timestamptz", "source": "jsonb", "by_agent": "bool", "changed_in": "int8"}
    source = Jsonb({"kind": "file", "name": "history.jsonl"})
    alike = (0, scope.key, "user", "The user", "UTC", embedder, datetime.now(UTC), source, False, 1)
    with psycopg.connect(database_url, autocommit=True) as conn, conn.cursor() as cursor:
        _open(cursor, scope)
        names = ", ".join(types)
        with cursor.copy(
            f"COPY cortex.memory_messages ({names}) FROM STDIN (FORMAT BINARY)"
        ) as copy:
            copy.set_types(list(types.values()))
            for number, (subject, text, vector) in enumerate(said):
                own, key = uuid4(), f"{number:08}"
                copy.write_row((own, own, subject, key, key, [text], _packed(vector), *alike))
        cursor.execute("ANALYZE cortex.memory_messages")


def add_passages(
    database_url: str, scope: Scope, embedder: str, passages: Iterable[tuple[str, Vectors]]
) -> None:
    types = {"text": "text", "vector": "bytea", "place": "int4", "document_id": "uuid"}
    types |= {"scope": "text", "embedded_by": "text", "first_version": "int4"}
    types |= {"since": "timestamptz", "digest": "bytea", "changed_in": "int8"}
    alike = (document := uuid4(), scope.key, embedder, 1, datetime.now(UTC), b"", 1)
    with psycopg.connect(database_url, autocommit=True) as conn, conn.cursor() as cursor:
        _open(cursor, scope)
        cursor.execute(
            "INSERT INTO cortex.memory_documents VALUES (%s, %s, 'x', NULL, 1)",
            (document, scope.key),
        )
        names = ", ".join(types)
        with cursor.copy(
            f"COPY cortex.memory_passages ({names}) FROM STDIN (FORMAT BINARY)"
        ) as copy:
            copy.set_types(list(types.values()))
            for place, (text, vector) in enumerate(passages):
                copy.write_row((text, _packed(vector), place, *alike))
        cursor.execute("ANALYZE cortex.memory_passages")


def _open(cursor: psycopg.Cursor[tuple[object, ...]], scope: Scope) -> None:
    cursor.execute(
        "INSERT INTO cortex.memory_scopes (key, owner_id, pool_id) VALUES (%s, %s, %s)",
        (scope.key, scope.owner_id, scope.pool_id),
    )


def _packed(vector: Vectors) -> bytes:
    """As pgvector reads it in a binary COPY."""
    return struct.pack(">HH", len(vector), 0) + vector.astype(">f4").tobytes()
