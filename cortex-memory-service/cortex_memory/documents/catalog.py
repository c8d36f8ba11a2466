"""Finding a pool's documents, reading their versions, and erasing them."""

from bisect import bisect_right
from itertools import pairwise
from typing import Any
from uuid import UUID

from cortex_core.db.cursors import read_number
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_memory.document_models import (
    DocumentEntry,
    DocumentName,
    DocumentText,
    DocumentVersion,
    RunReading,
)
from cortex_memory.scopes import Scope
from cortex_memory.store import passages, scopes
from cortex_memory.store.database import Connection

MOST_SHOWN = 200  # Versions, changed passages and runs.
VERSION = """
    v.version, author, created_at, characters, cardinality(starts) AS passages,
    cardinality(pages) AS pages, left_out, file_digest
"""


def entries(conn: Connection, condition: str, *values: Any) -> list[DocumentEntry]:
    rows = conn.execute(
        f"""
        SELECT d.id, name, subject, origin, {VERSION} FROM cortex.memory_documents d
        JOIN cortex.memory_document_versions v ON (document_id, v.version) = (d.id, d.version)
        WHERE {condition}
        """,
        values,
    )
    return [DocumentEntry(**row) for row in rows]


def by_name(
    conn: Connection,
    scope: Scope,
    subject: str | None,
    limit: int,
    cursor: str | None,
    removed: bool,
) -> Page[DocumentEntry]:
    start = read_number(cursor, 0, most=999_999_999)
    found = entries(
        conn,
        """scope = %s AND (%s::text IS NULL OR subject = %s) AND (characters = 0) = %s
        ORDER BY lower(name), name, subject OFFSET %s LIMIT %s""",
        *(scope.key, subject, subject, removed, start, limit + 1),
    )
    return Page(items=found[:limit], next_cursor=str(start + limit) if found[limit:] else None)


def text_of(
    conn: Connection, named: DocumentName, version: int | None, passage_id: UUID | None
) -> DocumentText:
    entry, place = find(conn, named), None
    if passage_id:
        passage = conn.execute(
            "SELECT * FROM cortex.memory_passages WHERE id = %s AND document_id = %s",
            (passage_id, entry.id),
        ).fetchone()
        if passage is None:
            raise NotFound("passage")
        version, place = passage["last_version"], passage["place"]
    own = f"SELECT {VERSION} {{}} FROM cortex.memory_document_versions v WHERE document_id = %s"
    version = version or entry.version
    query = f"{own.format(', text, form, starts, pages AS page_starts')} AND version = %s"
    if (row := conn.execute(query, (entry.id, version)).fetchone()) is None:
        raise NotFound("version")
    versions = conn.execute(
        f"{own.format('')} ORDER BY version DESC LIMIT {MOST_SHOWN}", (entry.id,)
    )
    changed = f"document_id = %s AND {{}} = %s ORDER BY place LIMIT {MOST_SHOWN}"
    runs = conn.execute(
        f"""
        SELECT execution_id, max(at) AS at, array_agg(DISTINCT id) AS passage_ids
        FROM cortex.memory_passages JOIN cortex.memory_passage_reads ON passage_id = id
        WHERE document_id = %s AND last_version = %s GROUP BY 1 ORDER BY 2 DESC LIMIT {MOST_SHOWN}
        """,
        (entry.id, version - 1),
    )
    spans, pages = list(pairwise([*row["starts"], len(row["text"])])), row["page_starts"]
    return DocumentText(
        **dict(entry) | row,
        sections=[row["text"][start:end] for start, end in spans],
        section_pages=[bisect_right(pages, end - 1) for _, end in spans] if pages else [],
        place=place,
        versions=[DocumentVersion(**it) for it in versions],
        added=passages.where(conn, changed.format("first_version"), entry.id, version)
        if version > 1
        else [],
        removed=passages.where(conn, changed.format("last_version"), entry.id, version - 1),
        runs=[RunReading(**it) for it in runs],
    )


def erase(conn: Connection, named: DocumentName) -> list[str]:
    """With every version, and the facts that quote it. Returns the key of its scope."""
    with scopes.transaction(conn):
        locked = scopes.lock_keys(conn, [named.scope.key])
        conn.execute("DELETE FROM cortex.memory_documents WHERE id = %s", (find(conn, named).id,))
        scopes.renew(conn, locked)
        return list(locked)


def find(conn: Connection, named: DocumentName) -> DocumentEntry:
    """Without a subject: the general one, or else the only one."""
    found = entries(conn, "scope = %s AND name = %s", named.scope.key, named.name)
    for entry in found:
        if entry.subject == named.subject or (named.subject is None and len(found) == 1):
            return entry
    if found and named.subject is None:
        raise InvalidRequest(f"Several subjects have a document “{named.name}”. Give the subject.")
    raise NotFound("document")
