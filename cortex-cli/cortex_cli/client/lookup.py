"""From what someone types to a canvas or a pool: a file, an id or a name."""

import json
import re
import sys
from collections.abc import Awaitable, Sequence
from pathlib import Path
from typing import Any

from cortex_cli.client import canvas_files
from cortex_cli.client.output import note
from cortex_core.errors import InvalidRequest
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.plain_text import decode, unpasted
from cortex_core.text import listed
from cortex_sdk import ApiError, AsyncCortex, Canvas, Pool

MAX_FILE_BYTES = 8 * 2**20
ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

Json = dict[str, Any]


def read_canvas_file(path: Path) -> Json:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InvalidRequest(
            f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB, as no canvas is."
        )
    try:
        read = json.loads(unpasted(decode(data)), parse_constant=_refuse)
        json.dumps(read, ensure_ascii=False, allow_nan=False).encode()
    except UnreadableFile as error:
        raise InvalidRequest(f"{path} cannot be read. {error}") from None
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(f"{path} is not valid JSON: {error}.") from None
    if isinstance(read, dict) and "nodes" in read:
        read = {"graph": read}
    if not (isinstance(read, dict) and isinstance(read.get("graph"), dict)):
        raise InvalidRequest(f"{path} is not an exported canvas: it has no “graph”.")
    pipelines = read.get("pipelines") or {}
    if not isinstance(pipelines, dict) or not all(
        isinstance(it, dict) and {"name", "graph"} <= it.keys() for it in pipelines.values()
    ):
        raise InvalidRequest(f"Each of the “pipelines” in {path} needs a “name” and a “graph”.")
    name = read.get("name") or path.name.partition(".")[0]
    return {"name": name, "graph": read["graph"], "pipelines": read.get("pipelines")}


def _refuse(constant: str) -> None:
    raise ValueError(f"it holds {constant}")


def canvas_meant(text: str) -> Json | str:
    """A file is read now, so that a fault in it shows before anything is started."""
    path = Path(text)
    is_file = text.lower().endswith(".json") or (
        len(text) < 256 and path.exists() and not path.is_dir()
    )
    return read_canvas_file(path) if is_file else text


async def canvas_id(cortex: AsyncCortex, meant: Json | str) -> str:
    """A file stands for one's own canvas of its name, which is made if need be."""
    if isinstance(meant, str):
        return await _id_of(meant, cortex.list_canvases(), "canvas")
    own = await canvas_files.namesakes(cortex, meant, "personal")
    for canvas in own if len(own) > 1 else ():
        if _drawing(await cortex.export_canvas(canvas.id)) == _drawing(meant):
            return canvas.id
    if own:
        return own[0].id
    made = await cortex.create_canvas(**meant)
    if sys.stderr.isatty():
        note(f"Made the canvas “{made.name}”. A file brings no memories and no attachments.")
    return made.id


async def updated_canvas_id(cortex: AsyncCortex, meant: Json | str) -> str:
    """For running. A file that has been edited updates its canvas, which so keeps its memory."""
    found = await canvas_id(cortex, meant)
    if not isinstance(meant, str) and _drawing(await cortex.export_canvas(found)) != _drawing(
        meant
    ):
        saved, deed = await canvas_files.update(cortex, found, meant)
        if deed == "Updated":
            note(f"Updated “{saved.name}” from the file. Its history has the drawing before.")
    return found


async def pool_id(cortex: AsyncCortex, meant: Json | str) -> str:
    if isinstance(meant, str):
        return await _id_of(meant, cortex.list_pools(), "pool")
    return await canvas_id(cortex, meant)


async def _id_of(text: str, listing: Awaitable[Sequence[Canvas | Pool]], kind: str) -> str:
    try:
        return _named(text, await listing, kind).id
    except ApiError as error:
        if error.code != "key_too_narrow":
            raise
    if not ID.fullmatch(text):
        raise InvalidRequest(f"A narrow key cannot look up names. Give the {kind}'s id.")
    return text


def _named(text: str, things: Sequence[Canvas | Pool], kind: str) -> Canvas | Pool:
    found = [it for it in things if text.casefold() in (it.id, it.name.casefold())]
    if len(found) > 1:
        ids = listed([thing.id for thing in found])
        raise InvalidRequest(f"More than one {kind} is called “{text}”. Give its id: {ids}.")
    if not found:
        raise InvalidRequest(f"There is no file, and no {kind} of yours, called “{text}”.")
    return found[0]


def _drawing(file: Json) -> object:
    """Without where nodes stand, and without the ids that sub-pipelines get anew on import."""
    pipelines = file.get("pipelines")
    unvisited = dict(pipelines) if isinstance(pipelines, dict) else {}

    def plain(value: Any) -> object:
        if isinstance(value, list):
            return [plain(part) for part in value]
        if not isinstance(value, dict):
            return value
        parts = {
            key: plain(value[key])
            for key in sorted(value)
            if key != "position" or "kind" not in value
        }
        inner = value.get("canvas_id")
        if isinstance(inner, str) and isinstance(pipelines, dict) and inner in pipelines:
            places.setdefault(inner, len(places))
            parts["canvas_id"] = places[inner], plain(unvisited.pop(inner, None))
        return parts

    places: dict[str, int] = {}
    return plain(file["graph"])
