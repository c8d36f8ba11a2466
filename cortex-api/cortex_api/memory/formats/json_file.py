"""JSON Lines, as Cortex exports it, and JSON documents, as Mem0 does."""

from typing import Any

import orjson

from cortex_api.memory.formats.columns import Chosen, Fields
from cortex_api.memory.formats.mem0_file import paging_note, read_object
from cortex_api.memory.formats.rows import Rejected
from cortex_core.files.errors import UnreadableFile

LISTS = ("results", "memories", "items", "data")
OWNERS = ("user_id", "userId", "subject", "agent_id", "run_id")


def read_json(text: str, chosen: Chosen) -> tuple[list[Fields | Rejected], str | None]:
    """The rows, and what the user should know about the file as a whole."""
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        # A broken document has lines that do not stand alone; JSON Lines has a value on each.
        whole = sum(line[0] + line[-1] == "{}" for _, line in lines)
        if whole < len(lines) / 2 and not all(line.startswith('"') for _, line in lines):
            raise UnreadableFile(f"This file is not valid JSON: {error}.") from None
        return [_line(number, line, chosen) for number, line in lines], None
    note = None
    if isinstance(document, dict):
        lists = (document[key] for key in LISTS if isinstance(document.get(key), list))
        held = next(lists, [document])
        note = paging_note(document, len(held))
        # As in {"user_id": "ravi", "memories": […]}, where the list's owner is each item's.
        owner = {key: document[key] for key in OWNERS if key in document}
        document = [_owned(item, owner) for item in held]
    items = document if isinstance(document, list) else [document]
    return [_item(number, item, chosen) for number, item in enumerate(items, 1)], note


def _owned(item: Any, owner: dict[str, Any]) -> Any:
    item = {"text": item} if isinstance(item, str) else item
    return owner | item if isinstance(item, dict) else item


def _line(number: int, line: str, chosen: Chosen) -> Fields | Rejected:
    try:
        return _item(number, orjson.loads(line), chosen)
    except orjson.JSONDecodeError as error:
        return Rejected.of(number, f"It is not valid JSON: {error.msg}.", line)


def _item(number: int, item: Any, chosen: Chosen) -> Fields | Rejected:
    if isinstance(item, str):
        return Fields(number, {"text": item})
    if not isinstance(item, dict):
        return Rejected.of(number, "It is neither an object nor text.", str(item))
    if "format" in item and "sources" in item:  # Cortex's own, with every field as it should be.
        return Fields(number, item)
    return read_object(number, item, chosen)
