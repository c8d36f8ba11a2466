"""A column of dates, in whatever spelling its file uses."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal

from dateutil import parser, tz

from cortex_core.files.errors import AmbiguousFile, Choice

DateOrder = Literal["day_first", "month_first"]

NUMERIC = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
CJK = re.compile(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def date_order(values: Iterable[str], given: DateOrder | None) -> DateOrder:
    """Let the whole column say whether 03/04/2026 is in March, and ask if it cannot."""
    if given:
        return given
    found = [match for value in values if (match := NUMERIC.match(value))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    unclear = [m[0] for m in found if m[1].lstrip("0") != m[3].lstrip("0") and _fits_both(m)]
    if day_first != month_first or not unclear:
        return "month_first" if month_first else "day_first"
    orders: tuple[DateOrder, ...] = ("day_first", "month_first")
    choices = [
        Choice(value=order, preview=f"{unclear[0]} is {read_date(unclear[0], order):%d %B %Y}")
        for order in orders
    ]
    raise AmbiguousFile(f"Does {unclear[0]} put the day or the month first?", "date_order", choices)


def read_date(value: str, order: DateOrder) -> datetime:
    """A date without a zone is in UTC. Raises `ValueError` with a sentence for the user."""
    try:
        moment = _from_iso(value) or _from_number(value) or _from_words(value, order)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"“{value[:60]}” is not a date. Write it like 2026-03-14.") from None


def _fits_both(match: re.Match[str]) -> bool:
    return all(1 <= int(match[group]) <= 12 for group in (1, 3))


def _from_iso(value: str) -> datetime | None:
    """What exports hold, read at a hundredth of the general parser's cost."""
    return datetime.fromisoformat(value) if ISO.fullmatch(value) else None


def _from_number(value: str) -> datetime | None:
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", value):  # A date cell that lost its format.
        seconds = round(float(value.replace(",", ".")) * 86_400)
        return SPREADSHEET_EPOCH + timedelta(seconds=seconds)
    if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", value):
        return UNIX_EPOCH + timedelta(seconds=float(value) / (1 if float(value) < 1e10 else 1000))
    return None


def _from_words(value: str, order: DateOrder) -> datetime:
    value = CJK.sub(r"\1-\2-\3 ", value[:100]).strip()
    day_first = order == "day_first" and bool(NUMERIC.match(value))
    # Whatever the text leaves out comes from the default, and then the two disagree.
    one, other = (
        parser.parse(value, dayfirst=day_first, default=default, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
    )
    if one != other:
        raise ValueError(value)
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Left to itself, the parser drops a name that it does not know, and only warns."""
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name in time.tzname:
        return tz.tzlocal()
    if name:
        raise ValueError(name)
    return None
