"""Cursors for lists, most of which are ordered newest first."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from uuid import UUID

from cortex_core.errors import InvalidRequest
from cortex_core.schema import Item, Page

Position = tuple[datetime, UUID]


class BadCursor(InvalidRequest):
    def __init__(self) -> None:
        super().__init__("This cursor is not one that Cortex gave out. Start the list again.")


def read_cursor(cursor: str | None) -> Position | tuple[None, None]:
    if not cursor:
        return None, None
    try:
        at, row_id = urlsafe_b64decode(cursor).decode().split(" ")
        return datetime.fromisoformat(at).astimezone(UTC), UUID(row_id)
    except (ValueError, OverflowError):
        raise BadCursor from None


def read_number(cursor: str | None, default: int, most: int = 2**31 - 1) -> int:
    """For lists that are ordered by a counter."""
    if not cursor:
        return default
    if not (cursor.isascii() and cursor.isdecimal()) or int(cursor) > most:
        raise BadCursor
    return int(cursor)


def page_of(rows: list[Item], limit: int, position: Callable[[Item], Position]) -> Page[Item]:
    """Turn up to `limit + 1` rows into a page; the extra row only shows that more follow."""
    if len(rows) <= limit:
        return Page(items=rows)
    at, row_id = position(rows[limit - 1])
    cursor = urlsafe_b64encode(f"{at.isoformat()} {row_id}".encode()).decode()
    return Page(items=rows[:limit], next_cursor=cursor)
