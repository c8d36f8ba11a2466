"""Documents as records of an export, and back. Each goes as its current version."""

from cortex_core.db.cursors import read_number
from cortex_core.errors import InvalidRequest
from cortex_core.files.contents import MAX_CHARACTERS, Document
from cortex_core.files.passages import with_passages
from cortex_core.schema import Page
from cortex_core.text import storable
from cortex_memory.document_models import NewDocument
from cortex_memory.limits import checked_document
from cortex_memory.records import Record
from cortex_memory.scopes import Scope
from cortex_memory.store.database import Connection

CURSOR = "documents:"
PAGE = 10


def export(conn: Connection, pool: Scope, cursor: str, subject: str | None) -> Page[Record]:
    start = read_number(cursor.removeprefix(CURSOR), 0, most=999_999_999)
    rows = conn.execute(
        f"""
        SELECT name, subject, text, form, pages, created_at FROM cortex.memory_documents d
        JOIN cortex.memory_document_versions v ON (document_id, v.version) = (d.id, d.version)
        WHERE scope = %(scope)s AND (%(subject)s::text IS NULL OR subject = %(subject)s)
            AND characters > 0
        ORDER BY name, subject OFFSET %(start)s LIMIT {PAGE + 1}
        """,
        {"scope": pool.key, "subject": subject, "start": start},
    ).fetchall()
    records = [
        Record(**row | {"text": row["name"]}, kind="document", document=Document(**row))
        for row in rows[:PAGE]
    ]
    return Page(items=records, next_cursor=f"{CURSOR}{start + PAGE}" if rows[PAGE:] else None)


def read(record: Record) -> NewDocument:
    given = record.document
    if given is None or not given.text.strip() or len(given.text) > MAX_CHARACTERS:
        raise InvalidRequest(f"A document needs a text of up to {MAX_CHARACTERS:,} characters.")
    if given.pages != sorted(page for page in given.pages if 0 <= page <= len(given.text) + 2):
        raise InvalidRequest("This document's pages do not fit its text.")
    document = with_passages(given.model_copy(update={"text": storable(given.text)}))
    return checked_document(NewDocument(document=document, subject=record.subject))
