"""The query parameters that lists take."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator

DEFAULT_LIMIT = 50
MAX_LIMIT = 200


def _in_utc(at: datetime) -> datetime:
    try:
        return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("in UTC this is outside the years 1 to 9999") from None


Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]
Cursor = Annotated[str | None, Query(max_length=500)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
