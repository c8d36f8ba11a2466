"""JSON Lines, as Cortex exports it, and JSON documents, as Mem0 does."""

from typing import Any

import orjson

from cortex_api.memory.files.rows import Fields, Rejected, columns_in
from cortex_core.files.errors import UnreadableFile

LISTS = ("results", "memories", "items", "data")


def read_json(text: str) -> list[Fields | Rejected]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        # A broken document has lines that do not stand alone; JSON Lines has a value on each.
        whole = sum(line[0] + line[-1] == "{}" for _, line in lines)
        if whole < len(lines) / 2 and not all(line.startswith('"') for _, line in lines):
            raise UnreadableFile(f"This file is not valid JSON: {error}.") from None
        return [_line(number, line) for number, line in lines]
    if isinstance(document, dict):
        lists = (document[key] for key in LISTS if isinstance(document.get(key), list))
        document = next(lists, [document])
    items = document if isinstance(document, list) else [document]
    return [_item(number, item) for number, item in enumerate(items, 1)]


def _line(number: int, line: str) -> Fields | Rejected:
    try:
        return _item(number, orjson.loads(line))
    except orjson.JSONDecodeError as error:
        return Rejected.of(number, f"It is not valid JSON: {error.msg}.", line)


def _item(number: int, item: Any) -> Fields | Rejected:
    if isinstance(item, str):
        return Fields(number, {"text": item})
    if not isinstance(item, dict):
        return Rejected.of(number, "It is neither an object nor text.", str(item))
    if "format" in item and "sources" in item:  # Cortex's own, with every field as it should be.
        return Fields(number, item)
    # Mem0 keeps a caller's fields in `metadata`, and its stores keep everything in `payload`.
    nested = [item[key] for key in ("payload", "metadata") if isinstance(item.get(key), dict)]
    pairs = [pair for part in (item, *nested) for pair in part.items() if pair[1] not in (None, [])]
    values = {field: pairs[at][1] for field, at in columns_in([k for k, _ in pairs]).items()}
    if isinstance(values.get("category"), list):
        values["category"] = values["category"][0]
    if isinstance(values.get("subject"), int):
        values["subject"] = str(values["subject"])
    return Fields(number, values)
