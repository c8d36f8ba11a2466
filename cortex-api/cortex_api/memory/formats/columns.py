"""What each column of a file, or each field of its objects, becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cortex_core.files.errors import AmbiguousFile, Choice, UnreadableFile
from cortex_core.files.tables import column_key
from cortex_core.schema import Schema
from cortex_core.text import listed, storable
from cortex_memory.models import MAX_SUBJECT_CHARS

# Each field's names as `column_key` spells them, the surest first. Mem0's `user_id` becomes the
# subject, which keeps one person's memories from another's runs.
NAMES = {
    "text": ("text", "memory", "fact", "content", "memories", "facts", "note", "notes", "data"),
    "subject": ("userid", "subject"),
    "category": ("category", "categories"),
    "created_at": ("createdat", "date", "created", "timestamp"),
    "status": ("status",),
    "agent_id": ("privateto",),
}
KNOWN = {name for names in NAMES.values() for name in names}
NO_COLUMN = "none"
MOST_COLUMNS = 100
SAMPLE_CHARS = 200


@dataclass(frozen=True)
class Chosen:
    """Columns that the caller has named, which go before `NAMES`."""

    text: str | None = None
    subject: str | None = None


@dataclass(frozen=True)
class Fields:
    """A row as its file has it."""

    number: int
    values: dict[str, Any]  # By `Record`'s field names.
    cells: Mapping[str, Any] | None = None  # By the file's names, if it has any.
    columns: Mapping[str, str] | None = None  # The cell that each field came from.

    @classmethod
    def of(cls, number: int, cells: Mapping[str, Any], chosen: Chosen) -> "Fields":
        columns = columns_in(tuple(cells), chosen)
        return cls(number, {field: cells[name] for field, name in columns.items()}, cells, columns)


class Column(Schema):
    name: str
    becomes: str | None  # A memory's field. None is left out.
    sample: str


@lru_cache(maxsize=64)
def columns_in(header: tuple[str, ...], chosen: Chosen) -> dict[str, str]:
    """The column of each field that the header has. No column serves two."""
    by_key = {column_key(name): name for name in reversed(header)}
    named = {
        field: (column_key(name), *(() if name == NO_COLUMN else NAMES[field]))
        for field, name in vars(chosen).items()
        if name
    }
    found: dict[str, str] = {}
    for field, keys in (named | NAMES | named).items():
        if key := next((key for key in keys if key in by_key), None):
            found[field] = by_key.pop(key)
    return found


def describe(rows: Sequence[Fields]) -> list[Column]:
    becomes: dict[str, str] = {}
    samples: dict[str, Any] = {}
    for row in rows:
        becomes |= {name: field for field, name in (row.columns or {}).items()}
        for name, cell in (row.cells or {}).items():
            if name and samples.get(name) in (None, ""):
                samples[name] = cell
    return [
        Column(name=storable(name), becomes=becomes.get(name), sample=_sample(cell))
        for name, cell in samples.items()
    ][:MOST_COLUMNS]


def check_chosen(columns: Sequence[Column], chosen: Chosen) -> None:
    for field, name in vars(chosen).items():
        is_found = any(column_key(column.name) == column_key(name or "") for column in columns)
        if name and not is_found and (field, name) != ("subject", NO_COLUMN):
            raise UnreadableFile(f"This file has no column named “{name}”.")


def text_question(columns: Sequence[Column]) -> AmbiguousFile:
    question = (
        "No column is headed “text”. If the first row is a header, which column holds the facts?"
    )
    return AmbiguousFile(question, "text_column", [_choice(column) for column in columns])


def subject_question(rows: Sequence[Fields]) -> AmbiguousFile | None:
    """Facts without a subject reach everyone's runs, so no column that may name one is dropped."""
    columns = describe([row for row in rows if "subject" not in row.values])
    unknown = (it for it in columns if not it.becomes and column_key(it.name) not in KNOWN)
    likely = [it for it in unknown if 0 < len(it.sample) < MAX_SUBJECT_CHARS]
    if not likely:
        return None
    names = listed([f"“{column.name}”" for column in likely])
    question = f"Cortex does not know {names}. Does a column say whom each fact is about?"
    general = Choice(value=NO_COLUMN, preview="The facts are general: every run can recall them.")
    return AmbiguousFile(question, "subject_column", [*map(_choice, likely), general])


def _sample(cell: Any) -> str:
    return "" if cell is None else storable(str(cell)[:SAMPLE_CHARS])


def _choice(column: Column) -> Choice:
    return Choice(value=column.name, preview=column.sample)
