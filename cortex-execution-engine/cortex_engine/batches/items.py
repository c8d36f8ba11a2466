"""What a batch runs on. Each item has a subject of its own, so that no two share memories."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePosixPath
from uuid import UUID

from cortex_core.errors import InvalidRequest
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.plain_text import unpasted
from cortex_core.files.tables import Row, column_key, distinct_names, read_table, rows_below
from cortex_core.text import listed
from cortex_engine.batches.models import TableChoice
from cortex_engine.graph.models import MAX_BATCH_ROWS, MAX_INPUT_CHARS
from cortex_memory.models import MAX_SUBJECT_CHARS
from cortex_workspace.attachments.models import Attachment


@dataclass(frozen=True)
class Item:
    label: str
    subject: str
    input: str | None = None
    file_id: UUID | None = None


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    rows: list[Row]

    def cells(self, row: Row) -> dict[str, str]:
        return dict(zip(self.columns, row.cells, strict=False))

    def as_text(self, row: Row) -> str:
        return "\n".join(f"{column}: {cell}" for column, cell in self.cells(row).items() if cell)

    def own_subject(self, row: Row) -> str:
        return _subject(self.name, sha256(self.as_text(row).encode()).hexdigest())

    def column(self, name: str) -> str:
        exact = [column for column in self.columns if column == name]
        for column in exact or self.columns:
            if column_key(column) == column_key(name):
                return column
        known = listed([f"“{column}”" for column in self.columns], most=20)
        raise InvalidRequest(f"“{self.name}” has no column “{name}”. It has {known}.")


def file_items(files: Sequence[Attachment]) -> list[Item]:
    return [Item(file.name, _subject(file.name, file.digest), file_id=file.id) for file in files]


def read_sheet(name: str, text: str) -> Sheet:
    try:
        rows = read_table(unpasted(text))
    except UnreadableFile as error:
        raise UnreadableFile(f"“{name}” cannot be read. {error}") from None
    if len(rows) < 2:
        raise UnreadableFile(f"“{name}” needs a header and at least one row below it.")
    header = _header(rows)
    body = rows_below(header, rows)
    if len(header.cells) == 1:  # One column, whose commas need no quotes.
        body = [_whole(row) for row in body]
    if len(body) > MAX_BATCH_ROWS:
        raise InvalidRequest(f"“{name}” has more than {MAX_BATCH_ROWS:,} rows. Split it.")
    if long := [str(row.line) for row in body if len(row.cells) > len(header.cells)]:
        raise UnreadableFile(
            f"“{name}” has more cells than columns on line {listed(long)}. "
            "Name every column, and put quotes round text that holds the separator."
        )
    return Sheet(name, distinct_names(header.cells, unnamed="column {}"), body)


def row_items(sheet: Sheet, choice: TableChoice) -> list[Item]:
    input_column = choice.input_column and sheet.column(choice.input_column)
    subject_column = choice.subject_column and sheet.column(choice.subject_column)
    items = []
    for row in sheet.rows:
        cells = sheet.cells(row)
        text = cells.get(input_column, "") if input_column else sheet.as_text(row)
        subject = cells.get(subject_column, "") if subject_column else sheet.own_subject(row)
        for column, cell, most in (
            (input_column, text, MAX_INPUT_CHARS),
            (subject_column, subject, MAX_SUBJECT_CHARS),
        ):
            if not 0 < len(cell) <= most:
                place = f"“{column}” on line" if column else "Line"
                fault = f"is longer than {most:,} characters" if cell else "is empty"
                raise InvalidRequest(f"{place} {row.line} of “{sheet.name}” {fault}. Correct it.")
        label = (
            subject
            if subject_column
            else " ".join((text if input_column else row.cells[0]).split())
        )
        items.append(Item(label[:100] or f"Line {row.line}", subject, text))
    return items


def _subject(file_name: str, digest: str) -> str:
    """Two people may both send "cv.pdf", so the content is part of who they are."""
    return f"{PurePosixPath(file_name).stem}-{digest[:8]}"


def _header(rows: list[Row]) -> Row:
    """The first row, unless it is a title: one cell above a row of names and a regular table."""
    first = rows[0]
    wide = [row for row in rows if len(row.cells) > 1]
    if len(first.cells) > 1 or len(wide) < 2:
        return first
    names, below = wide[0], [row for row in rows if row.line > wide[0].line]
    regular = sum(1 < len(row.cells) <= len(names.cells) for row in below) > len(below) * 0.8
    # In a list of sentences, a comma is followed by a space.
    return names if regular and ", " not in names.source else first


def _whole(row: Row) -> Row:
    return row if len(row.cells) == 1 else Row(row.line, [row.source], row.source)
