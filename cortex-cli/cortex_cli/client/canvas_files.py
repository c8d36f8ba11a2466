"""Bringing a canvas into step with its file. It keeps its id, its pool and its triggers."""

from copy import deepcopy
from typing import Any

from cortex_core.errors import InvalidRequest
from cortex_core.text import listed
from cortex_sdk import AsyncCortex, Canvas

Json = dict[str, Any]
FILE_LISTS = ("attachment_ids", "batch_attachment_ids")


async def namesakes(cortex: AsyncCortex, file: Json, org_id: str | None) -> list[Canvas]:
    """One's own canvases and one's orgs' that have the file's name, the last changed first."""
    found = [
        canvas
        for canvas in await cortex.list_canvases()
        if canvas.name == str(file["name"]).strip()
        and (canvas.org_id or canvas.role == "owner")
        and org_id in (None, canvas.org_id or "personal")
    ]
    return sorted(found, key=lambda canvas: canvas.raw["updated_at"], reverse=True)


async def apply(cortex: AsyncCortex, file: Json, org_id: str | None) -> tuple[Canvas, str]:
    """The canvas, and what was done to it."""
    found = await namesakes(cortex, file, org_id)
    if len(found) > 1:
        ids = listed([canvas.id for canvas in found])
        raise InvalidRequest(f"{ids} are all called “{found[0].name}”. Choose with --canvas.")
    if not found:
        home = None if org_id == "personal" else org_id
        return await cortex.create_canvas(**file, org_id=home), "Made"
    return await update(cortex, found[0].id, file)


async def update(cortex: AsyncCortex, canvas_id: str, file: Json) -> tuple[Canvas, str]:
    """A sub-pipeline in the file stands for the one with its id, or else its name, that the canvas
    runs already. Any other is made."""
    canvas = await cortex.get_canvas(canvas_id)
    for graph in (file["graph"], *(it["graph"] for it in (file["pipelines"] or {}).values())):
        await cortex.check(canvas.id, graph)  # A malformed one is refused before any is saved.
    wanted: Json = file["pipelines"] or {}
    present: Json = (await cortex.export_canvas(canvas.id)).get("pipelines", {})
    ids = {id_: id_ for id_ in wanted if id_ in present}
    for id_, inner in wanted.items():
        if id_ not in ids:
            spare = (it for it in present if it not in ids.values())
            same = next((it for it in spare if present[it]["name"] == inner["name"]), None)
            ids[id_] = (
                same or (await cortex.create_canvas(inner["name"], {}, org_id=canvas.org_id)).id
            )
    is_changed = False
    for id_, inner in wanted.items():
        before = await cortex.get_canvas(ids[id_])
        is_changed |= await _save(cortex, before, inner["graph"], ids) is not before
    saved = await _save(cortex, canvas, file["graph"], ids)
    return saved, "Updated" if is_changed or saved is not canvas else "Nothing has changed in"


async def _save(cortex: AsyncCortex, canvas: Canvas, graph: Json, ids: dict[str, str]) -> Canvas:
    """What a file cannot hold, or leaves out, stays: the trigger's files, and where nodes stand."""
    graph = deepcopy(graph)
    before = {node["id"]: node for node in (canvas.graph or {}).get("nodes", ())}
    for node in graph.get("nodes", ()):
        old, config = before.get(node["id"], {}), node.get("config", {})
        if "position" in old:
            node.setdefault("position", old["position"])
        if node["kind"] in ("pipeline", "loop") and config.get("canvas_id") in ids:
            config["canvas_id"] = ids[config["canvas_id"]]
        for name in FILE_LISTS if node["kind"] == "trigger" else ():
            if name in old.get("config", {}):
                node.setdefault("config", {}).setdefault(name, old["config"][name])
    if graph == canvas.graph:
        return canvas
    return await cortex.save_canvas(canvas.id, graph, canvas.revision)
