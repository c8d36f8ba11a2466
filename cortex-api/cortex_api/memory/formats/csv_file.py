"""A table with a memory in each row."""

from cortex_api.memory.formats.columns import Chosen, Fields, columns_in
from cortex_api.memory.formats.mem0_file import with_ending
from cortex_api.memory.formats.rows import STATUSES, Rejected
from cortex_core.files.tables import Row, column_key, distinct_names, read_table, rows_below

HEADER_WITHIN = 50  # Rows.
MOST_TITLES = 2  # Above a header of one column, where a title looks like a fact.


def read_csv(text: str, chosen: Chosen) -> list[Fields | Rejected]:
    rows = read_table(text)
    header = _header(rows[:HEADER_WITHIN], chosen)
    if header is None:
        return [Fields(row.line, {"text": _whole(row)}) for row in rows]
    body, width = rows_below(header, rows), len(header.cells)
    names = distinct_names(header.cells, unnamed="column {}")
    for at, name in enumerate(names):
        cells = [cell.lower() for row in body for cell in row.cells[at : at + 1]]
        # Another program's "status", such as open or closed, is not a memory's.
        is_foreign = column_key(name) == "status" and STATUSES.isdisjoint(cells)
        is_index = not header.cells[at] and all(map(str.isdigit, filter(None, cells)))
        if is_foreign or is_index:
            names[at] = ""

    def fields(row: Row) -> Fields | Rejected:
        if width == 1:  # One column needs no quotes to be clear.
            return Fields.of(row.line, {names[0]: _whole(row)}, chosen)
        if len(row.cells) > width:
            reason = f"It has {len(row.cells)} cells but the header has {width}. Quote its text."
            return Rejected.of(row.line, reason, row.source)
        cells = row.cells + [""] * (width - len(row.cells))
        named = dict(zip(names, cells, strict=True))
        return with_ending(Fields.of(row.line, named, chosen), named)

    return [fields(row) for row in body]


def _header(rows: list[Row], chosen: Chosen) -> Row | None:
    """Titles may stand above it. A cell further down, such as the category "note", is no header."""
    best, most, widest = None, (0, 0), 0
    for place, row in enumerate(rows):
        known, width = columns_in(tuple(row.cells), chosen), len(row.cells)
        is_first_so_wide = width > widest or (width == widest == 1 and place <= MOST_TITLES)
        fits = len(known) > 1 or (is_first_so_wide and "text" in known)
        if fits and (len(known), width) > most:
            best, most = row, (len(known), width)
        widest = max(widest, width)
    wide = [row for row in rows if len(row.cells) > 1]
    return best or (wide[0] if len(wide) > len(rows) / 2 else None)


def _whole(row: Row) -> str:
    return row.source if len(row.cells) > 1 else row.cells[0]
