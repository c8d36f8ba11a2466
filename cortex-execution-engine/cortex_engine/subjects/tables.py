"""A subject's rows in a batch's table, which holds other people's too."""

import re
from contextlib import suppress
from uuid import UUID

from cortex_core.errors import InvalidRequest
from cortex_core.files.contents import Document
from cortex_core.files.tables import Row
from cortex_core.schema import Schema
from cortex_engine.batches.items import Sheet, read_sheet


class TableTrace(Schema):
    id: UUID  # The upload's.
    name: str  # The batch's table had this one, which is part of each row's own subject.
    column: str | None  # Where the batch took its subjects from.


def subject_column(text: str, subjects: list[str]) -> str | None:
    """The column that gave a batch these subjects, in this order."""
    if (sheet := _sheet("", text)) is None:
        return None
    cells = {name: [sheet.cells(row).get(name) for row in sheet.rows] for name in sheet.columns}
    holding = [name for name in sheet.columns if set(subjects) <= set(cells[name])]
    return min(holding, key=lambda name: cells[name] != subjects, default=None)


def rows_about(table: TableTrace, text: str, subject: str) -> list[str]:
    return [sheet.as_text(row) for sheet, row in _theirs(table, text, subject)]


def without(table: TableTrace, document: Document, subject: str) -> Document:
    """Blanks take the rows' places, since recorded prompts quote a file by position."""
    lines = document.text.split("\n")
    for _, row in _theirs(table, document.text, subject):
        for at in range(row.line - 1, row.line + row.source.count("\n")):
            lines[at] = re.sub(".", " ", lines[at])
    return document.model_copy(update={"text": "\n".join(lines)})


def _theirs(table: TableTrace, text: str, subject: str) -> list[tuple[Sheet, Row]]:
    if (sheet := _sheet(table.name, text)) is None:
        return []
    return [
        (sheet, row)
        for row in sheet.rows
        if subject
        == (sheet.cells(row).get(table.column) if table.column else sheet.own_subject(row))
    ]


def _sheet(name: str, text: str) -> Sheet | None:
    with suppress(InvalidRequest):  # It has no rows left, or only shares the table's name.
        return read_sheet(name, text)
    return None
