"""Canvases, and who may reach them."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID, uuid4

from cortex_core.db.connection import Connection, Database
from cortex_core.db.paging import page_of, read_cursor, read_number
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases import repository, versions
from cortex_workspace.canvases.errors import StaleCanvas
from cortex_workspace.canvases.merge import Merge
from cortex_workspace.canvases.models import (
    CanvasEntry,
    Drawing,
    StoredCanvas,
    Version,
    VersionEntry,
)


@dataclass(frozen=True)
class Draft:
    revision: int  # The one that it was drawn on.
    graph: Drawing
    name: str | None = None
    overwrite: bool = False  # Where it clashes with a later save, the draft wins.


@dataclass(frozen=True)
class Canvases:
    db: Database

    async def find(self, user: User, canvas_id: UUID) -> StoredCanvas | None:
        """The one way to get hold of a canvas, and so the one place where access is checked."""
        canvas = await repository.by_id(self.db, canvas_id)
        return canvas if canvas and canvas.owner_id == user.id else None

    async def open(self, user: User, canvas_id: UUID) -> StoredCanvas:
        if canvas := await self.find(user, canvas_id):
            return canvas
        raise NotFound("canvas")

    async def create(
        self,
        user: User,
        name: str,
        graph: Drawing,
        companions: Mapping[UUID, tuple[str, Drawing]] | None = None,
    ) -> StoredCanvas:
        """`companions` are made with it, under ids that the graph already refers to."""
        drawings = {**(companions or {}), uuid4(): (name, graph)}
        async with self.db.acquire() as conn, conn.transaction():
            for canvas_id, drawing in drawings.items():
                canvas = await repository.insert(conn, canvas_id, user.id, *drawing)
                await versions.record(conn, canvas, user.id)
        return canvas

    async def list(self, user: User, limit: int, cursor: str | None) -> Page[CanvasEntry]:
        rows = await repository.owned_by(self.db, user.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda canvas: (canvas.created_at, canvas.id))

    async def save(self, user: User, canvas: StoredCanvas, draft: Draft) -> StoredCanvas:
        """A draft of an older revision is merged with what has been saved since."""
        async with self.db.acquire() as conn, conn.transaction():
            current = await _locked(conn, canvas)
            name, graph = draft.name or current.name, draft.graph
            if draft.revision != current.revision:
                name, graph = await _merged(conn, current, draft)
            return await _replace(conn, user, current, name, graph)

    async def rename(self, user: User, canvas: StoredCanvas, name: str) -> StoredCanvas:
        async with self.db.acquire() as conn, conn.transaction():
            current = await _locked(conn, canvas)
            return await _replace(conn, user, current, name, current.graph)

    async def history(
        self, canvas: StoredCanvas, limit: int, cursor: str | None
    ) -> Page[VersionEntry]:
        before = read_number(cursor, canvas.revision + 1)
        rows = await versions.before(self.db, canvas.id, before, limit + 1)
        more = str(rows[limit - 1].revision) if len(rows) > limit else None
        return Page(items=rows[:limit], next_cursor=more)

    async def version(self, canvas: StoredCanvas, revision: int) -> Version:
        if version := await versions.at(self.db, canvas.id, revision):
            return version
        raise NotFound("version")

    async def restore(self, user: User, canvas: StoredCanvas, revision: int) -> StoredCanvas:
        """The old drawing becomes the newest revision, so restoring can itself be undone."""
        version = await self.version(canvas, revision)
        async with self.db.acquire() as conn, conn.transaction():
            current = await _locked(conn, canvas)
            return await _replace(conn, user, current, current.name, version.graph)

    async def delete(self, canvas: StoredCanvas) -> None:
        await repository.delete(self.db, canvas.id)


async def _locked(conn: Connection, canvas: StoredCanvas) -> StoredCanvas:
    if current := await repository.lock(conn, canvas.id):
        return current
    raise NotFound("canvas")


async def _merged(conn: Connection, current: StoredCanvas, draft: Draft) -> tuple[str, Drawing]:
    base = await versions.at(conn, current.id, draft.revision)
    if base is None:
        if not draft.overwrite:
            raise StaleCanvas
        return draft.name or current.name, draft.graph
    merge = Merge()
    name = merge.name(base.name, draft.name or base.name, current.name)
    graph = merge.graph(base.graph, draft.graph, current.graph)
    if merge.clashes and not draft.overwrite:
        raise StaleCanvas(list(merge.clashes), list(merge.node_ids))
    return name, graph


async def _replace(
    conn: Connection, user: User, current: StoredCanvas, name: str, graph: Drawing
) -> StoredCanvas:
    saved = await repository.replace(conn, current.id, name, graph)
    await versions.record(conn, saved, user.id)
    return saved
