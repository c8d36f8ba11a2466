from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_core.schema import Schema
from cortex_workspace.access import Role

Drawing = dict[str, Any]
"""A graph as JSON. The engine gives it meaning; the workspace only keeps it."""


class CanvasEntry(Schema):
    id: UUID
    name: str
    revision: int
    org_id: UUID | None
    role: Role  # The caller's. On a personal canvas, less than "owner" if it was shared with them.
    created_at: datetime
    updated_at: datetime


class StoredCanvas(CanvasEntry):
    review: bool
    graph: Drawing


class VersionEntry(Schema):
    revision: int
    name: str
    nodes: int
    saved_by: str | None
    saved_at: datetime


class Version(VersionEntry):
    graph: Drawing
