"""Canvases, and who may reach them."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.paging import page_of, read_cursor
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases import repository
from cortex_workspace.canvases.errors import StaleCanvas
from cortex_workspace.canvases.models import CanvasEntry, Drawing, StoredCanvas


@dataclass(frozen=True)
class Canvases:
    db: Database

    async def open(self, user: User, canvas_id: UUID) -> StoredCanvas:
        """The one way to get hold of a canvas, and so the one place where access is checked."""
        canvas = await repository.by_id(self.db, canvas_id)
        if canvas is None or canvas.owner_id != user.id:
            raise NotFound("canvas")
        return canvas

    async def create(self, user: User, name: str, graph: Drawing) -> StoredCanvas:
        return await repository.insert(self.db, user.id, name, graph)

    async def list(self, user: User, limit: int, cursor: str | None) -> Page[CanvasEntry]:
        rows = await repository.owned_by(self.db, user.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda canvas: (canvas.created_at, canvas.id))

    async def save(
        self, canvas: StoredCanvas, revision: int, name: str | None, graph: Drawing
    ) -> StoredCanvas:
        saved = await repository.replace(self.db, canvas.id, revision, name, graph)
        if saved is None:
            raise StaleCanvas
        return saved

    async def delete(self, canvas: StoredCanvas) -> None:
        await repository.delete(self.db, canvas.id)
