"""A subject's rows in a batch's table, which holds other people's too."""

import re
from contextlib import suppress

from cortex_core.errors import InvalidRequest
from cortex_core.files.tables import Row
from cortex_engine.batches.items import Sheet, read_sheet
from cortex_workspace.attachments.models import Document


def rows_about(table: Document, subject: str) -> list[str]:
    return [sheet.as_text(row) for sheet, row in _theirs(table, subject)]


def without(table: Document, subject: str) -> Document:
    """Blanks take the rows' places, since recorded prompts quote a file by position."""
    lines = table.text.split("\n")
    for _, row in _theirs(table, subject):
        for at in range(row.line - 1, row.line + row.source.count("\n")):
            lines[at] = re.sub(".", " ", lines[at])
    return Document(name=table.name, text="\n".join(lines))


def _theirs(table: Document, subject: str) -> list[tuple[Sheet, Row]]:
    with suppress(InvalidRequest):  # It has no rows left, or only shares the table's name.
        sheet = read_sheet(table.name, table.text)
        return [(sheet, it) for it in sheet.rows if subject in (*it.cells, sheet.own_subject(it))]
    return []
