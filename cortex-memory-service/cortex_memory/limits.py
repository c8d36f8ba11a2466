"""What the service accepts from its callers."""

import re
from datetime import UTC

from cortex_core.errors import InvalidRequest
from cortex_memory.models import MAX_MEMORY_CHARS, MAX_SUBJECT_CHARS, NewMemory

MAX_CATEGORY_CHARS = 100
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # Postgres text holds neither.


def storable(text: str) -> str:
    """For text that is only read, where a stray byte is no reason to refuse the rest."""
    return UNSTORABLE.sub(" ", text)


def checked_subject(subject: str | None) -> str | None:
    return _checked("subject", subject, MAX_SUBJECT_CHARS)


def checked_memory(memory: NewMemory) -> NewMemory:
    text = _checked("memory", memory.text, MAX_MEMORY_CHARS)
    if text is None:
        raise InvalidRequest("This memory is blank. Write the fact to remember.")
    date = memory.created_at
    if date is not None and not 1 < date.year < 9999:
        raise InvalidRequest("This memory's date is out of range. Give the day it was stated.")
    return NewMemory(
        text=text,
        subject=checked_subject(memory.subject),
        category=_checked("category", memory.category, MAX_CATEGORY_CHARS),
        created_at=date.replace(tzinfo=UTC) if date and date.tzinfo is None else date,
    )


def _checked(what: str, text: str | None, limit: int) -> str | None:
    text = (text or "").strip()
    if len(text) > limit:
        raise InvalidRequest(
            f"This {what} has {len(text):,} characters. Shorten it to {limit:,} or fewer."
        )
    if UNSTORABLE.search(text):
        raise InvalidRequest(f"This {what} holds a NUL or a broken character. Remove it.")
    return text or None
