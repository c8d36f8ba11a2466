"""Taking a document in. Its vectors are made first, and then it replaces the last at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any
from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.files.contents import Document
from cortex_core.files.passages import heading_of, searched_text, text_of
from cortex_memory.document_models import DocumentName, NewDocument, StoredDocument
from cortex_memory.documents import catalog
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.models import Source
from cortex_memory.scopes import Scope
from cortex_memory.store import changes, passages, scopes, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.scopes import Locked
from cortex_memory.threads import Threads

MOST_DOCUMENTS = 20_000  # In one pool.
# The vectors that the scope has for this model: its passages', and those that wait.
KNOWN = """(
    SELECT digest, vector FROM cortex.memory_passages
    WHERE scope = %(scope)s AND embedded_by = %(model)s
    UNION ALL SELECT digest, vector FROM cortex.memory_waiting_vectors
    WHERE scope = %(scope)s AND embedded_by = %(model)s
) known"""


class NameOfASubject(CortexError):
    status = 409
    code = "name_of_a_subject"

    def __init__(self, name: str) -> None:
        super().__init__(
            f"“{name}” is a subject's own document. Give that subject to replace it, or choose "
            "another name for one that every run may read."
        )


class VectorsGone(CortexError):
    status = 409
    code = "document_changed"

    def __init__(self) -> None:
        super().__init__("The pool changed while this document was being read. Send it again.")


@dataclass(frozen=True)
class Library:
    db: Database
    embedder: Embedder
    threads: Threads

    async def prepare(self, scope: Scope, texts: Sequence[str]) -> int:
        by_digest = {_digest(text): text for text in texts}
        own = {"scope": scope.key, "model": self.embedder.name}
        if missing := await self.db.run(_missing, own, list(by_digest)):
            embedded = await self.embedder.embed([by_digest[digest] for digest in missing])
            await self.db.run(_keep_waiting, own, missing, embedded)
        return len(missing)

    async def put(self, scope: Scope, new: NewDocument, by: Source) -> StoredDocument:
        rows = await self.threads.run(_rows, new.document)
        await self.prepare(scope, [row["searched"] for row in rows])
        return await self.db.run(self._put, scope, new, rows, by)

    async def remove(self, named: DocumentName, by: Source) -> None:
        """A removed document is one whose current version is empty."""
        last = await self.db.run(catalog.find, named)
        empty = Document(name=last.name, text="")
        new = NewDocument(document=empty, subject=last.subject, origin=last.origin)
        await self.db.run(self._put, named.scope, new, [], by)

    def _put(
        self, conn: Connection, scope: Scope, new: NewDocument, rows: list[DictRow], by: Source
    ) -> StoredDocument:
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            [locked] = scopes.lock(conn, [scope])
            document_id, version, at = _next_version(conn, locked, new, by)
            added = removed = 0
            own = {"scope": locked.key, "model": self.embedder.name, "document": document_id}
            if at:
                own |= {"version": version, "at": at, "changed": locked.version}
                added, removed = _replace_passages(conn, locked, own, rows)
            conn.execute(
                """
                DELETE FROM cortex.memory_waiting_vectors
                WHERE scope = %s AND digest = ANY(%s) OR created_at < now() - interval '1 day'
                """,
                (locked.key, [row["digest"] for row in rows]),
            )
            [entry] = catalog.entries(conn, "d.id = %s", document_id)
            return StoredDocument(**dict(entry), added=added, removed=removed)


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()


def _rows(document: Document) -> list[DictRow]:
    """Code gets its line numbers, so that agents can name them."""
    rows, line = [], 1
    for place, span in enumerate(document.passages):
        text, searched = text_of(document, span), searched_text(document, span)
        if document.form == "code":
            lines = document.text[span.start : span.end].rstrip("\n").split("\n")
            text = "\n".join(f"{number}: {it}" for number, it in enumerate(lines, line))
            line += document.text.count("\n", span.start, span.end)
        if text.strip():
            known = {"text": text, "heading": heading_of(span), "page": span.page, "place": place}
            rows.append(known | {"searched": searched, "digest": _digest(searched)})
    return rows


def _missing(conn: Connection, own: dict[str, str], digests: list[bytes]) -> list[bytes]:
    query = f"SELECT digest FROM {KNOWN} WHERE digest = ANY(%(digests)s)"
    known = {row["digest"] for row in conn.execute(query, {**own, "digests": digests})}
    return [digest for digest in digests if digest not in known]


def _keep_waiting(
    conn: Connection, own: dict[str, str], digests: list[bytes], made: Vectors
) -> None:
    conn.cursor().executemany(
        """
        INSERT INTO cortex.memory_waiting_vectors (scope, digest, embedded_by, vector)
        VALUES (%(scope)s, %(digest)s, %(model)s, %(vector)b::real[]) ON CONFLICT DO NOTHING
        """,
        [
            {**own, "digest": digest, "vector": vector.tolist()}
            for digest, vector in zip(digests, made, strict=True)
        ],
    )


def _next_version(
    conn: Connection, scope: Locked, new: NewDocument, by: Source
) -> tuple[UUID, int, datetime | None]:
    """With its time, or with None if the text is that of the current version."""
    document = new.document
    named = catalog.entries(conn, "scope = %s AND name = %s", scope.key, document.name)
    last = next((it for it in named if it.subject == new.subject), None)
    if named and last is None and new.subject is None:
        raise NameOfASubject(document.name)
    counting = "SELECT FROM cortex.memory_documents WHERE scope = %s OFFSET %s LIMIT 1"
    if last is None and conn.execute(counting, (scope.key, MOST_DOCUMENTS - 1)).rowcount:
        raise InvalidRequest(f"A pool can have {MOST_DOCUMENTS:,} documents. Erase some.")
    values = {**dict(new), **dict(document), "scope": scope.key, "author": by.name}
    is_same = (
        last
        and conn.execute(
            """
        UPDATE cortex.memory_document_versions SET file_digest = %(file_digest)s
        WHERE document_id = %(id)s AND version = %(version)s
            AND text = %(text)s AND pages = %(pages)s::int[]
        """,
            values | {"id": last.id, "version": last.version},
        ).rowcount
    )
    [row] = conn.execute(
        """
        INSERT INTO cortex.memory_documents AS d (scope, name, subject, version, origin)
        VALUES (%(scope)s, %(name)s, %(subject)s, 1, %(origin)s)
        ON CONFLICT (scope, name, coalesce(subject, ''))
        DO UPDATE SET version = d.version + %(step)s, origin = excluded.origin
        RETURNING id, version, clock_timestamp() AS at
        """,
        values | {"step": int(not is_same)},
    )
    if is_same:
        return row["id"], row["version"], None
    conn.execute(
        """
        INSERT INTO cortex.memory_document_versions
        VALUES (%(id)s, %(version)s, %(text)s, %(form)s, %(pages)s, %(starts)s, length(%(text)s),
            %(file_digest)s, %(left_out)s, %(author)s, %(at)s)
        """,
        values | row | {"starts": [span.start for span in document.passages]},
    )
    return row["id"], row["version"], row["at"]


def _replace_passages(
    conn: Connection, scope: Locked, own: dict[str, Any], rows: list[DictRow]
) -> tuple[int, int]:
    """Returns how many were added, and how many removed."""
    current: dict[tuple[bytes, str], list[UUID]] = {}
    for old in conn.execute(
        """
        SELECT id, digest, text FROM cortex.memory_passages
        WHERE document_id = %(document)s AND last_version IS NULL ORDER BY place DESC
        """,
        own,
    ):
        current.setdefault((old["digest"], old["text"]), []).append(old["id"])
    kept, added = [], []
    for row in rows:
        if same := current.get((row["digest"], row["text"])):
            kept.append(row | {"id": same.pop()})
        else:
            added.append(row | own)
    removed = [passage_id for ids in current.values() for passage_id in ids]

    cursor = conn.cursor()
    cursor.executemany(
        "UPDATE cortex.memory_passages SET place = %(place)s, page = %(page)s WHERE id = %(id)s",
        kept,
    )
    cursor.executemany(
        f"""
        INSERT INTO cortex.memory_passages (document_id, scope, text, heading, first_version, since,
            place, page, digest, changed_in, vector, embedded_by)
        SELECT %(document)s, %(scope)s, %(text)s, %(heading)s, %(version)s, %(at)s, %(place)s,
            %(page)s, digest, %(changed)s, vector, %(model)s
        FROM {KNOWN} WHERE digest = %(digest)s LIMIT 1
        """,
        added,
    )
    if added and cursor.rowcount < len(added):
        raise VectorsGone
    conn.execute(
        """
        UPDATE cortex.memory_passages
        SET last_version = %(version)s - 1, until = %(at)s, changed_in = %(changed)s
        WHERE id = ANY(%(removed)s)
        """,
        own | {"removed": removed},
    )
    quoting = "SELECT id FROM cortex.memories WHERE passage_id = ANY(%s) AND status = 'active'"
    for fact in conn.execute(quoting, (removed,)).fetchall():
        changes.end(conn, scope, fact["id"], "unsupported", changes.Cause())
    if added:
        passages.queue_claims(conn, "scope = %(scope)s", own, background=True)
    return len(added), len(removed)
