"""A table with a memory in each row."""

from cortex_api.memory.files.rows import NAMES, Fields, Rejected, columns_in
from cortex_core.files.errors import AmbiguousFile, Choice, UnreadableFile
from cortex_core.files.tables import Row, column_key, read_table

MOST_CHOICES = 30
STATUSES = {"active", "superseded", "retired"}


def read_csv(text: str, text_column: str | None) -> list[Fields | Rejected]:
    names = NAMES | {"text": (column_key(text_column),)} if text_column else NAMES
    table = read_table(text, lambda cells: "text" in columns_in(cells, names))
    if table.header is None:
        return _without_header(table.rows, text_column)
    columns = columns_in(table.header.cells, names)
    width = len(table.header.cells)
    # Another program's "status", such as open or closed, is not a memory's.
    if (at := columns.get("status")) is not None and not any(
        cell.lower() in STATUSES for row in table.rows for cell in row.cells[at : at + 1]
    ):
        del columns["status"]

    def fields(row: Row) -> Fields | Rejected:
        if width == 1 and len(row.cells) > 1:  # One column needs no quotes to be clear.
            return Fields(row.line, {"text": row.source})
        if len(row.cells) > width:
            reason = f"It has {len(row.cells)} cells but the header has {width}. Quote its text."
            return Rejected.of(row.line, reason, row.source)
        return Fields(
            row.line, {f: row.cells[at] for f, at in columns.items() if at < len(row.cells)}
        )

    return [fields(row) for row in table.rows]


def _without_header(rows: list[Row], text_column: str | None) -> list[Fields | Rejected]:
    if text_column:
        raise UnreadableFile(f"This file has no column named “{text_column}”.")
    if sum(len(row.cells) > 1 for row in rows) <= len(rows) / 2:
        return [
            Fields(row.line, {"text": row.source if len(row.cells) > 1 else row.cells[0]})
            for row in rows
        ]
    header, *below = (row.cells for row in rows if len(row.cells) > 1)
    sample = dict(zip(header, below[0] if below else [], strict=False))
    choices = [Choice(value=name, preview=sample.get(name, "")[:200]) for name in header if name]
    question = (
        "No column is headed “text”. If the first row is a header, which column holds the facts?"
    )
    raise AmbiguousFile(question, "text_column", choices[:MOST_CHOICES])
