"""Choosing the reader for a file."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from cortex_api.memory.formats import columns
from cortex_api.memory.formats.columns import Chosen, Column, Fields
from cortex_api.memory.formats.csv_file import read_csv
from cortex_api.memory.formats.json_file import read_json
from cortex_api.memory.formats.notes_file import read_lines, read_markdown
from cortex_api.memory.formats.rows import ReadOptions, Rejected, Row, to_rows
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.plain_text import decode, unpasted
from cortex_core.text import listed

MAX_ROWS = 200_000
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class ParsedFile:
    rows: list[Row | Rejected]
    columns: list[Column]
    notes: list[str]


def read_file(name: str, data: bytes, options: ReadOptions) -> ParsedFile:
    """Raise `AmbiguousFile` where a guess could be silently wrong."""
    chosen = Chosen(options.text_column, options.subject_column)
    found, note = _found(name, unpasted(decode(data, options.encoding)), chosen)
    if not found:
        raise UnreadableFile(f"{name} holds no memories.")
    if len(found) > MAX_ROWS:
        raise UnreadableFile(f"{name} has {len(found):,} rows. Import {MAX_ROWS:,} at a time.")
    readable = [row for row in found if isinstance(row, Fields)]
    described = columns.describe(readable)
    columns.check_chosen(described, chosen)
    if described and not any("text" in row.values for row in readable):
        raise columns.text_question(described)
    is_answered = options.subject or options.subject_column
    if not is_answered and (question := columns.subject_question(readable)):
        raise question
    rows = to_rows(found, options)
    return ParsedFile(rows, described, list(filter(None, [note, _general_note(rows)])))


def _general_note(rows: list[Row | Rejected]) -> str | None:
    """An empty cell among subjects may be a merged one."""
    plain = [row for row in rows if isinstance(row, Row) and not row.record.sources]
    general = [str(row.number) for row in plain if not (row.record.subject or row.record.message)]
    if not general or not any(row.record.subject and not row.record.message for row in plain):
        return None
    return f"Every run can recall the rows that name no subject: {listed(general)}."


def _found(name: str, text: str, chosen: Chosen) -> tuple[list[Fields | Rejected], str | None]:
    # Windows hides endings, so "facts.csv" is often really "facts.csv.txt".
    ending = PurePath(name.lower()).suffix
    ending = PurePath(name.lower()[:-4]).suffix if ending == ".txt" else ending
    if ending in (".json", ".jsonl", ".ndjson") or JSON_START.match(text):
        return read_json(text, chosen)
    if ending in (".md", ".markdown"):
        try:
            return read_markdown(text, chosen), None
        except RecursionError:
            raise UnreadableFile(f"{name} is nested too deeply. Import it as .txt.") from None
    # Excel saves "Unicode Text" as tab-separated .txt.
    first = text.strip().partition("\n")[0].strip()
    cells = tuple(re.split("[,;|]", first))
    is_header = len(cells) > 1 and "text" in columns.columns_in(cells, chosen)
    if ending in (".csv", ".tsv") or "\t" in first or is_header:
        return read_csv(text, chosen), None
    return read_lines(text), None
