"""Canvases, and who may reach them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from uuid import UUID, uuid4

from cortex_core.db.connection import Connection, Database
from cortex_core.db.cursors import page_of, read_cursor, read_number
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_workspace import audit
from cortex_workspace.access import Role, announce_change, granted
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments import org_access
from cortex_workspace.canvases import presence, repository, versions
from cortex_workspace.canvases.errors import StaleCanvas
from cortex_workspace.canvases.merge import Merge
from cortex_workspace.canvases.models import (
    CanvasEntry,
    Drawing,
    StoredCanvas,
    Version,
    VersionEntry,
)
from cortex_workspace.invitations import repository as invitations


@dataclass(frozen=True)
class CanvasEdit:
    revision: int  # The one that it was drawn on.
    graph: Drawing
    name: str | None = None
    overwrite: bool = False  # Where it clashes with a later save, the draft wins.


@dataclass(frozen=True)
class Canvases:
    db: Database

    async def find(self, user: User, canvas_id: UUID) -> StoredCanvas | None:
        return await repository.by_id(self.db, user.id, canvas_id)

    async def open(self, user: User, canvas_id: UUID, need: Role) -> StoredCanvas:
        return granted(await self.find(user, canvas_id), need, "canvas")

    async def create(
        self,
        user: User,
        org_id: UUID | None,
        name: str,
        graph: Drawing,
        companions: Mapping[UUID, tuple[str, Drawing]] | None = None,
    ) -> StoredCanvas:
        """`companions` are made with it, under ids that the graph already refers to."""
        drawings = {**(companions or {}), uuid4(): (name, graph)}
        async with self.db.acquire() as conn, conn.transaction():
            for canvas_id, drawing in drawings.items():
                await repository.insert(conn, canvas_id, user.id, org_id, *drawing)
                canvas = await _recorded(conn, user, canvas_id)
        return canvas

    async def list(
        self, user: User, space: UUID | None, limit: int, cursor: str | None
    ) -> Page[CanvasEntry]:
        """`space` is an org's id, or the user's own for what is personal or shared with them."""
        rows = await repository.open_to(self.db, user.id, space, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda canvas: (canvas.created_at, canvas.id))

    async def save(self, user: User, canvas: StoredCanvas, draft: CanvasEdit) -> StoredCanvas:
        """A draft of an older revision is merged with what has been saved since."""
        async with self.db.acquire() as conn, conn.transaction():
            current = await _locked(conn, user, canvas)
            name, graph = draft.name or current.name, draft.graph
            if draft.revision != current.revision:
                name, graph = await _merged(conn, current, draft)
            return await _replace(conn, user, current, name, graph)

    async def rename(self, user: User, canvas: StoredCanvas, name: str) -> StoredCanvas:
        async with self.db.acquire() as conn, conn.transaction():
            current = await _locked(conn, user, canvas)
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
            current = await _locked(conn, user, canvas)
            return await _replace(conn, user, current, current.name, version.graph)

    async def move(self, user: User, canvas: StoredCanvas, org_id: UUID, detail: str) -> None:
        """Give a personal canvas to an org. Its shares end, and its history begins again."""
        async with self.db.acquire() as conn, conn.transaction():
            current = granted(await _locked(conn, user, canvas), "owner", "canvas")
            require_personal(current)
            await repository.move(conn, canvas.id, org_id)
            await invitations.withdraw_from_canvas(conn, canvas.id)
            await versions.forget(conn, canvas.id)
            await _recorded(conn, user, canvas.id)
            await audit.record(conn, org_id, user, "shared", detail)
            await announce_change(conn)

    async def delete(self, user: User, canvas: StoredCanvas) -> None:
        await repository.delete(self.db, canvas.id)
        await audit.record(self.db, canvas.org_id, user, "deleted", f"The canvas “{canvas.name}”")
        await announce_change(self.db)


def require_manager(canvas: StoredCanvas) -> None:
    """An org's canvas is managed by its editors, and a personal one by its owner alone."""
    granted(canvas, "editor" if canvas.org_id else "owner", "canvas")


def require_personal(canvas: StoredCanvas) -> None:
    if canvas.org_id:
        raise InvalidRequest("This canvas is an org's. Invite people to the org, or duplicate it.")


async def _locked(conn: Connection, user: User, canvas: StoredCanvas) -> StoredCanvas:
    await repository.lock(conn, canvas.id)
    return granted(await repository.by_id(conn, user.id, canvas.id), "editor", "canvas")


async def _merged(
    conn: Connection, current: StoredCanvas, draft: CanvasEdit
) -> tuple[str, Drawing]:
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
    await repository.replace(conn, current.id, name, graph)
    await presence.announce(conn, current.id)
    return await _recorded(conn, user, current.id, org_access.held_by(current.graph))


async def _recorded(
    conn: Connection, user: User, canvas_id: UUID, held_before: Set[UUID] = frozenset()
) -> StoredCanvas:
    """Only a file that this person adds is lent: someone else may have named one of theirs."""
    canvas = granted(await repository.by_id(conn, user.id, canvas_id), "editor", "canvas")
    await versions.record(conn, canvas, user.id)
    if canvas.org_id:
        added = org_access.held_by(canvas.graph) - held_before
        await org_access.lend(conn, user.id, added, canvas.org_id)
    return canvas
