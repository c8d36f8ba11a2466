"""Graphs on their way to another canvas or another Cortex."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any
from uuid import UUID

from cortex_engine.graph.models import Graph
from cortex_workspace.attachments.org_access import FILE_LISTS


def portable(drawing: dict[str, Any]) -> Graph:
    """Without the trigger's files, whose ids mean nothing to anyone else."""
    drawing = deepcopy(drawing)
    for node in drawing.get("nodes", []):
        if node["kind"] == "trigger":
            for name in FILE_LISTS:
                node.get("config", {}).pop(name, None)
    return Graph.model_validate(drawing)


def relinked(graph: Graph, new_ids: Mapping[UUID, UUID]) -> dict[str, Any]:
    """The graph's document, with its sub-pipelines under their new ids."""
    drawing = graph.document()
    for node in drawing.get("nodes", []):
        config = node.get("config", {}) if node["kind"] in ("pipeline", "loop") else {}
        if config.get("canvas_id") and (new_id := new_ids.get(UUID(config["canvas_id"]))):
            config["canvas_id"] = str(new_id)
    return drawing
