from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_core.schema import Schema

Drawing = dict[str, Any]
"""A graph as JSON. The engine gives it meaning; the workspace only keeps it."""


class CanvasEntry(Schema):
    id: UUID
    name: str
    revision: int
    created_at: datetime
    updated_at: datetime


class StoredCanvas(CanvasEntry):
    owner_id: UUID
    graph: Drawing


class VersionEntry(Schema):
    revision: int
    name: str
    nodes: int
    saved_by: str | None
    saved_at: datetime


class Version(VersionEntry):
    graph: Drawing
