"""Choosing the reader for a file."""

import re
from pathlib import PurePath

from cortex_api.memory.files.csv_file import read_csv
from cortex_api.memory.files.json_file import read_json
from cortex_api.memory.files.prose import read_lines, read_markdown
from cortex_api.memory.files.rows import ReadOptions, Rejected, Row, to_rows
from cortex_core.files.decoding import decode, unpasted
from cortex_core.files.errors import UnreadableFile

MAX_ROWS = 200_000
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_file(name: str, data: bytes, options: ReadOptions) -> list[Row | Rejected]:
    text = unpasted(decode(data, options.encoding))
    # Windows hides endings, so "facts.csv" is often really "facts.csv.txt".
    ending = PurePath(name.lower()).suffix
    ending = PurePath(name.lower()[:-4]).suffix if ending == ".txt" else ending
    if ending in (".json", ".jsonl", ".ndjson") or JSON_START.match(text):
        found = read_json(text)
    elif ending in (".md", ".markdown"):
        try:
            found = read_markdown(text)
        except RecursionError:
            raise UnreadableFile(f"{name} is nested too deeply. Import it as .txt.") from None
    # Excel saves "Unicode Text" as tab-separated .txt.
    elif ending in (".csv", ".tsv") or "\t" in text.strip().partition("\n")[0].strip():
        found = read_csv(text, options.text_column)
    else:
        found = read_lines(text)
    if not found:
        raise UnreadableFile(f"{name} holds no memories.")
    if len(found) > MAX_ROWS:
        raise UnreadableFile(f"{name} has {len(found):,} rows. Import {MAX_ROWS:,} at a time.")
    return to_rows(found, options)
