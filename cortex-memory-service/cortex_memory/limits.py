"""What the service accepts from its callers."""

import json
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from cortex_core.errors import InvalidRequest
from cortex_core.text import UNSTORABLE, storable, storable_json
from cortex_core.zones import zone_named
from cortex_memory.document_models import NewDocument, document_name
from cortex_memory.message_models import (
    MAX_CONVERSATION_ID_CHARS,
    MAX_MESSAGE_CHARS,
    NewMessage,
    NewMessages,
)
from cortex_memory.models import MAX_MEMORY_CHARS, MAX_SUBJECT_CHARS, Edit, Listing, NewMemory

MAX_CATEGORY_CHARS = 100
MAX_NAME_CHARS = 400
MAX_METADATA_CHARS = 8_000


def checked_subject(subject: str | None) -> str | None:
    return _checked("subject", subject, MAX_SUBJECT_CHARS)


def named_subject(subject: str) -> str:
    if named := checked_subject(subject):
        return named
    raise InvalidRequest("This subject is blank. Name one.")


def checked_name(name: str | None) -> str | None:
    return _checked("name", name, MAX_NAME_CHARS)


def checked_text(text: str) -> str:
    checked = _checked("memory", text, MAX_MEMORY_CHARS)
    if checked is None:
        raise InvalidRequest("This memory is blank. Write the fact to remember.")
    return checked


def checked_date(date: datetime) -> datetime:
    if not 1 < date.year < 9999:
        raise InvalidRequest("This date is out of range. Give one between the years 2 and 9998.")
    return (date if date.tzinfo else date.replace(tzinfo=UTC)).astimezone(UTC)


def checked_memory(memory: NewMemory) -> NewMemory:
    return NewMemory(
        text=checked_text(memory.text),
        subject=checked_subject(memory.subject),
        category=_checked("category", memory.category, MAX_CATEGORY_CHARS),
        created_at=memory.created_at and checked_date(memory.created_at),
        metadata=_checked_metadata(memory.metadata),
    )


def checked_document(new: NewDocument) -> NewDocument:
    document = new.document.model_copy(update={"name": document_name(new.document.name)})
    checked = {"subject": checked_subject(new.subject), "origin": checked_name(new.origin)}
    return new.model_copy(update={"document": document, **checked})


def checked_conversation(conversation_id: str | None) -> str | None:
    return _checked("conversation's id", conversation_id, MAX_CONVERSATION_ID_CHARS)


def checked_messages(new: NewMessages) -> NewMessages:
    zone = zone_named(new.time_zone)
    messages = []
    for number, message in enumerate(new.messages, 1):
        try:
            messages.append(_checked_message(message, ZoneInfo(zone)))
        except InvalidRequest as error:
            raise InvalidRequest(f"Message {number}: {error}") from None
    checked = {
        "messages": messages,
        "subject": checked_subject(new.subject),
        "conversation_id": checked_conversation(new.conversation_id),
        "time_zone": zone,
        "metadata": _checked_metadata(new.metadata),
    }
    return new.model_copy(update=checked)


def _checked_message(message: NewMessage, zone: ZoneInfo) -> NewMessage:
    content = storable(message.content)
    if _checked("message", content, MAX_MESSAGE_CHARS) is None:
        raise InvalidRequest("This message is blank. Leave it out.")
    at = message.at and checked_date(message.at.replace(tzinfo=message.at.tzinfo or zone))
    return NewMessage(role=message.role, content=content, name=checked_name(message.name), at=at)


def _checked_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        written = json.dumps(metadata, allow_nan=False)
    except ValueError:
        raise InvalidRequest("This metadata holds a number that JSON lacks. Remove it.") from None
    _checked("metadata", written, MAX_METADATA_CHARS)
    return dict(storable_json(metadata))


def checked_edit(edit: Edit) -> Edit:
    category = _checked("category", edit.category, MAX_CATEGORY_CHARS)
    if edit.category is not None and category is None:
        raise InvalidRequest("This category is blank. Name one, or leave it as it is.")
    text = None if edit.text is None else checked_text(edit.text)
    subject = None if edit.subject is None else checked_subject(edit.subject) or ""
    metadata = edit.metadata and _checked_metadata(edit.metadata)
    checked = {"text": text, "category": category, "subject": subject, "metadata": metadata}
    return edit.model_copy(update=checked)


def checked_listing(listing: Listing) -> Listing:
    checked = {
        "query": (listing.query or "").strip() or None,
        "subject": checked_subject(listing.subject),
        "agent": checked_name(listing.agent),
        "category": _checked("category", listing.category, MAX_CATEGORY_CHARS),
        "since": listing.since and _in_own_zone(listing.since),
        "until": listing.until and _in_own_zone(listing.until),
        "as_of": listing.as_of and checked_date(listing.as_of),
        "known_at": listing.known_at and checked_date(listing.known_at),
    }
    return listing.model_copy(update=checked)


def _in_own_zone(date: datetime) -> datetime:
    return checked_date(date).astimezone(date.tzinfo or UTC)


def _checked(what: str, text: str | None, limit: int) -> str | None:
    text = (text or "").strip()
    if len(text) > limit:
        raise InvalidRequest(
            f"This {what} has {len(text):,} characters. Shorten it to {limit:,} or fewer."
        )
    if UNSTORABLE.search(text):
        raise InvalidRequest(f"This {what} holds a NUL or a broken character. Remove it.")
    return text or None
