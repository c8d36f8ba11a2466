from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema


class Attachment(Schema):
    id: UUID
    name: str
    kind: Literal["text", "image"]
    size: int  # In bytes, as uploaded.
    digest: str  # SHA-256 of those bytes.
    characters: int
    files: int  # More than one for a zip.
    left_out: list[str]
    preview: str  # The start of its text.
    created_at: datetime
