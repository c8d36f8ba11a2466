"""Documents and their passages, as the memory service takes and returns them."""

import unicodedata
from datetime import datetime
from uuid import UUID

from cortex_core.errors import InvalidRequest
from cortex_core.files.contents import Document, Form
from cortex_core.schema import Schema
from cortex_core.text import storable
from cortex_memory.models import Passage
from cortex_memory.scopes import Scope

MAX_DOCUMENT_NAME_CHARS = 400


def document_name(given: str) -> str:
    """The same on every system, and safe in an address."""
    plain = unicodedata.normalize("NFC", storable(given)).replace("\\", "/")
    parts = [" ".join(part.split()) for part in plain.split("/")]
    name = "/".join(part for part in parts if part not in ("", ".", ".."))
    if not 0 < len(name) <= MAX_DOCUMENT_NAME_CHARS:
        raise InvalidRequest(
            f"A document needs a name of 1 to {MAX_DOCUMENT_NAME_CHARS} characters."
        )
    return name


class DocumentName(Schema):
    scope: Scope
    name: str
    subject: str | None = None


class NewDocument(Schema):
    document: Document  # With its passages.
    subject: str | None = None
    origin: str | None = None
    file_digest: str = ""
    left_out: list[str] = []


class DocumentVersion(Schema):
    version: int
    author: str
    created_at: datetime
    characters: int
    passages: int
    pages: int
    left_out: list[str]  # A sentence for each part of the file that could not be read.


class DocumentEntry(DocumentVersion):
    id: UUID
    name: str
    subject: str | None
    origin: str | None  # The zip or the folder that it is kept in step with.
    file_digest: str  # SHA-256.


class StoredDocument(DocumentEntry):
    added: int  # Passages. With none added or removed, there may be no new version.
    removed: int


class RunReading(Schema):
    execution_id: UUID
    at: datetime
    passage_ids: list[UUID]


class DocumentText(DocumentEntry):
    """One version, and what it changed."""

    form: Form
    sections: list[str]  # Its text, cut where each passage begins.
    section_pages: list[int]  # The page of each section. Empty for a text without pages.
    place: int | None  # The section that was asked for by its passage's id.
    versions: list[DocumentVersion]  # The latest first.
    added: list[Passage]
    removed: list[Passage]
    runs: list[RunReading]  # The latest that were given a passage which this version removed.
