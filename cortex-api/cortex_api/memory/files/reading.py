"""Choosing the reader for a file."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from cortex_api.memory.files import columns
from cortex_api.memory.files.columns import Chosen, Column, Fields
from cortex_api.memory.files.csv_file import read_csv
from cortex_api.memory.files.json_file import read_json
from cortex_api.memory.files.prose import read_lines, read_markdown
from cortex_api.memory.files.rows import ReadOptions, Rejected, Row, to_rows
from cortex_core.files.decoding import decode, unpasted
from cortex_core.files.errors import UnreadableFile

MAX_ROWS = 200_000
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Reading:
    rows: list[Row | Rejected]
    columns: list[Column]
    notes: list[str]


def read_file(name: str, data: bytes, options: ReadOptions) -> Reading:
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
    if not is_answered and (question := columns.subject_question(described)):
        raise question
    return Reading(to_rows(found, options), described, [note] if note else [])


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
    if ending in (".csv", ".tsv") or "\t" in text.strip().partition("\n")[0].strip():
        return read_csv(text, chosen), None
    return read_lines(text), None
