"""CSV as spreadsheets write it, and as they can safely open it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cortex_core.files.errors import UnreadableFile
from cortex_core.text import storable

DELIMITERS = [",", ";", "\t", "|"]
SAMPLE_CHARS = 20_000
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*\n', re.IGNORECASE)
# A spreadsheet would run a cell that starts like this, so it gets an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?([eE][+-]?\d+)?", re.ASCII)

csv.field_size_limit(2**27)  # An overlong cell is its row's fault, not the file's.


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # Trimmed, and without the empty ones at the end.
    source: str  # As the file has it.


def column_key(name: str) -> str:
    """Makes "Created At", "created_at" and "createdAt:" one name."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(text: str) -> list[Row]:
    """Every row that is not empty, with the header and any titles above it."""
    from clevercsv import Detector

    if stated := SEPARATOR_LINE.match(text):
        return list(_rows(text[stated.end() - 1 :], stated[1]))  # The line still counts.
    dialect = Detector().detect(storable(text[:SAMPLE_CHARS]), delimiters=DELIMITERS)
    return list(_rows(text, (dialect and dialect.delimiter) or ","))


def rows_below(header: Row, rows: Sequence[Row]) -> list[Row]:
    """Joined exports repeat their header."""
    return [row for row in rows if row.line > header.line and row.cells != header.cells]


def distinct_names(header: Sequence[str], unnamed: str) -> list[str]:
    """`unnamed` is for an empty cell, and may have {} for its place."""
    seen: Counter[str] = Counter()
    names = []
    for place, name in enumerate(header, start=1):
        seen[name] += 1
        repeated = f"{name} {seen[name]}" if seen[name] > 1 else name
        names.append(repeated if name else unnamed.format(place))
    return names


def write_rows(rows: Sequence[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_guarded, row) for row in rows)
    return out.getvalue()


def start_table(header: Sequence[str]) -> str:
    """A file's first line. Excel reads UTF-8 only behind a byte order mark."""
    return "\ufeff" + write_rows([header])


def _guarded(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) and not NEGATIVE_NUMBER.fullmatch(cell) else cell


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    # The reader takes an unclosed quote to run to the end of the file, and says nothing.
    end = "\0end"
    lines = io.StringIO(f"{text}\n{end}").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    for raw in reader:
        if raw == [end]:
            return
        if raw and raw[-1].endswith(end):
            raise UnreadableFile(f'Line {line} opens a quote (") that is never closed. Close it.')
        cells = [_plain(cell.strip()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells, "".join(lines[line - 1 : reader.line_num]).strip())
        line = reader.line_num + 1


def _plain(cell: str) -> str:
    if guarded := re.fullmatch(r'="([^"]*)"', cell):  # How Excel is told to keep leading zeros.
        return guarded[1]
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
