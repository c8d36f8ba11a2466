"""CSV as spreadsheets write it, and as they can safely open it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from cortex_core.files.errors import UnreadableFile

DELIMITERS = ",;\t|"
SAMPLE_ROWS = 50
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*\n', re.IGNORECASE)
# A spreadsheet would run a cell that starts like this, so it gets an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

csv.field_size_limit(2**27)  # An overlong cell is its row's fault, not the file's.


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # Trimmed, and without the empty ones at the end.
    source: str  # As the file has it.


@dataclass(frozen=True)
class Table:
    header: Row | None
    rows: list[Row]  # Those below the header, without empty rows.


def column_key(name: str) -> str:
    """Makes "Created At", "created_at" and "createdAt:" one name."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(text: str, is_header: Callable[[Sequence[str]], bool]) -> Table:
    """Find the delimiter and the header, which may have titles and blank rows above it."""
    delimiters = DELIMITERS
    if stated := SEPARATOR_LINE.match(text):
        delimiters, text = stated[1], text[stated.end() - 1 :]  # The line still counts.

    def fit(delimiter: str) -> tuple[int, float, int]:
        sample: list[Row] = []
        with suppress(UnreadableFile):
            sample += islice(_rows(text, delimiter), SAMPLE_ROWS)
        header = _header(sample, is_header)
        width, count = next(iter(Counter(len(row.cells) for row in sample).most_common(1)), (0, 0))
        return len(header.cells) if header else 0, count / len(sample) if width > 1 else 0, width

    rows = list(_rows(text, max(delimiters, key=fit)))
    header = _header(rows[:SAMPLE_ROWS], is_header)
    if header is None:
        return Table(None, rows)
    # Joined exports repeat their header.
    return Table(header, [r for r in rows if r.line > header.line and r.cells != header.cells])


def write_rows(rows: Sequence[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([f"'{c}" if FORMULA.match(c) else c for c in row] for row in rows)
    return out.getvalue()


def start_table(header: Sequence[str]) -> str:
    """A file's first line. Excel reads UTF-8 only behind a byte order mark."""
    return "\ufeff" + write_rows([header])


def _header(sample: list[Row], is_header: Callable[[Sequence[str]], bool]) -> Row | None:
    # The widest, because a title such as "Notes" can look like a header of one column.
    return max((r for r in sample if is_header(r.cells)), key=lambda r: len(r.cells), default=None)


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
