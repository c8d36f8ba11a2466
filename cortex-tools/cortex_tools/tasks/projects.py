from dataclasses import dataclass
from uuid import UUID, uuid4

from cortex_core.db.connection import Connection, Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_engine.tools.tool import Call
from cortex_tools.changes import log
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.tasks.models import NewProject, Project, ProjectChange

SHOWN = """
    SELECT *, (SELECT count(*) FROM cortex.tasks WHERE project_id = project.id AND status <> 'done')
        AS open_tasks
    FROM cortex.projects project WHERE user_id = $1
"""


@dataclass(frozen=True)
class Projects:
    db: Database

    async def open(self, user_id: UUID, project_id: UUID) -> Project:
        if row := await self.db.fetchrow(f"{SHOWN} AND id = $2", user_id, project_id):
            return Project(**row)
        raise NotFound("project")

    async def named(self, user_id: UUID, name: str) -> Project | None:
        query = f"{SHOWN} AND lower(name) = lower($2) ORDER BY created_at LIMIT 1"
        row = await self.db.fetchrow(query, user_id, name.strip())
        return None if row is None else Project(**row)

    async def page(self, user_id: UUID, limit: int, cursor: str | None) -> Page[Project]:
        rows = await self.db.fetch(
            f"""
            {SHOWN} AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
            ORDER BY created_at DESC, id DESC LIMIT $4
            """,
            user_id,
            *read_cursor(cursor),
            limit + 1,
        )
        return page_of([Project(**row) for row in rows], limit, lambda it: (it.created_at, it.id))

    async def create(self, user_id: UUID, new: NewProject, call: Call | None = None) -> Project:
        """What a `call` makes can be undone."""
        project_id = uuid4()
        await self.db.execute(
            "INSERT INTO cortex.projects (id, user_id, name, description) VALUES ($1, $2, $3, $4)",
            project_id,
            user_id,
            new.name,
            new.description or "",
        )
        project = await self.open(user_id, project_id)
        if call:
            await log.record(self.db, call, "project", None, project, key=project_id)
        return project

    async def revert(self, conn: Connection, made: Project) -> None:
        """Take back the making of a project that is still empty, and as it was."""
        await conn.execute(
            """
            DELETE FROM cortex.projects WHERE id = $1 AND name = $2 AND description = $3
                AND NOT EXISTS (SELECT FROM cortex.tasks WHERE project_id = $1)
            """,
            made.id,
            made.name,
            made.description,
        )
        if await conn.fetchval("SELECT true FROM cortex.projects WHERE id = $1", made.id):
            raise CannotUndo(f"The project “{made.name}” has changed since")

    async def change(self, user_id: UUID, project_id: UUID, change: ProjectChange) -> Project:
        await self.db.execute(
            """
            UPDATE cortex.projects
            SET name = coalesce($3, name), description = coalesce($4, description)
            WHERE user_id = $1 AND id = $2
            """,
            user_id,
            project_id,
            change.name,
            change.description,
        )
        return await self.open(user_id, project_id)

    async def delete(self, user_id: UUID, project_id: UUID) -> None:
        """Its tasks stay, without a project."""
        query = "DELETE FROM cortex.projects WHERE user_id = $1 AND id = $2 RETURNING true"
        if not await self.db.fetchval(query, user_id, project_id):
            raise NotFound("project")
