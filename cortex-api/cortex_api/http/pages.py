"""The query parameters that lists take."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, TypeVar

from fastapi import Depends, Query
from pydantic import AfterValidator

from cortex_core.db.cursors import read_number
from cortex_core.schema import Page

Item = TypeVar("Item")

DEFAULT_LIMIT = 50
MAX_LIMIT = 200


def _with_zone(at: datetime) -> datetime:
    at = at.replace(tzinfo=at.tzinfo or UTC)
    try:
        at.astimezone(UTC)
    except OverflowError:
        raise ValueError("in UTC this is outside the years 1 to 9999") from None
    return at


Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]
Cursor = Annotated[str | None, Query(max_length=500)]
Moment = Annotated[datetime, AfterValidator(_with_zone)]


@dataclass(frozen=True)
class PageRequest:
    """For a list that is short enough to come whole, unless a `limit` is given."""

    limit: int | None
    start: int

    def of(self, items: Sequence[Item]) -> Page[Item]:
        end = self.start + (self.limit or len(items))
        more = str(end) if end < len(items) else None
        return Page(items=list(items[self.start : end]), next_cursor=more)


async def _stretch(
    limit: Annotated[int | None, Query(ge=1, le=MAX_LIMIT)] = None, cursor: Cursor = None
) -> PageRequest:
    return PageRequest(limit, read_number(cursor, 0))


Paging = Annotated[PageRequest, Depends(_stretch)]
