"""From the rows that a reader found to records."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, get_args

from pydantic import ValidationError

from cortex_api.memory.formats.columns import Fields
from cortex_core.files.dates import DateOrder, date_order, read_date
from cortex_core.schema import Schema
from cortex_core.text import storable
from cortex_memory.models import Status
from cortex_memory.records import Record

STATUSES = frozenset(get_args(Status))


@dataclass(frozen=True)
class ReadOptions:
    subject: str | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    text_column: str | None = None
    subject_column: str | None = None


@dataclass(frozen=True)
class Row:
    number: int
    record: Record


class Rejected(Schema):
    row: int  # The line in the file, or the place in a JSON list. Both start at 1.
    reason: str
    excerpt: str

    @classmethod
    def of(cls, row: int, reason: str, text: str) -> Self:
        return cls(row=row, reason=storable(reason), excerpt=storable(text[:200]))


def to_rows(found: Sequence[Fields | Rejected], options: ReadOptions) -> list[Row | Rejected]:
    dates = (str(row.values.get("created_at")) for row in found if isinstance(row, Fields))
    order = date_order(dates, options.date_order)
    return [_row(row, order, options) if isinstance(row, Fields) else row for row in found]


def _row(fields: Fields, order: DateOrder, options: ReadOptions) -> Row | Rejected:
    values = {name: value for name, value in fields.values.items() if value not in (None, "")}
    text = str(values.get("text", ""))
    if not text.strip():
        return Rejected.of(fields.number, "It has no text.", ", ".join(map(str, values.values())))
    if "sources" not in values:  # Cortex's own export comes back exactly as it was.
        values = {name: _tidy(value) for name, value in values.items()}
    try:
        if "created_at" in values:
            values["created_at"] = read_date(str(values["created_at"]).strip(), order)
        if "status" in values:
            values["status"] = str(values["status"]).lower()
        return Row(fields.number, Record(**{"subject": options.subject, **values}))
    except ValidationError as error:
        first = error.errors()[0]
        return Rejected.of(fields.number, f"{first['loc'][0]}: {first['msg']}.", text)
    except ValueError as error:
        return Rejected.of(fields.number, str(error), text)


def _tidy(value: Any) -> Any:
    """Editors and web pages leave behind differences that nobody can see."""
    if not isinstance(value, str):
        return value
    return unicodedata.normalize("NFC", value).replace("\xa0", " ").replace("\u200b", "").strip()
