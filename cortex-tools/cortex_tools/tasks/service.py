from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import asyncpg

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.db.rows import insert_row, update_row
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_core.text import read_id
from cortex_tools.profile.store import Profiles
from cortex_tools.tasks.models import NewTask, Status, Task, TaskChange
from cortex_tools.tasks.projects import Projects

MOST_UNFINISHED = 5_000


@dataclass(frozen=True)
class Tasks:
    db: Database
    projects: Projects
    profiles: Profiles

    async def open(self, user_id: UUID, task_id: UUID) -> Task:
        query = "SELECT * FROM cortex.tasks WHERE user_id = $1 AND id = $2"
        return _task(await self.db.fetchrow(query, user_id, task_id))

    async def page(
        self,
        user_id: UUID,
        status: Status | None,
        project_id: UUID | None,
        limit: int,
        cursor: str | None,
    ) -> Page[Task]:
        rows = await self.db.fetch(
            """
            SELECT * FROM cortex.tasks
            WHERE user_id = $1 AND ($2::text IS NULL OR status = $2)
                AND ($3::uuid IS NULL OR project_id = $3)
                AND ($4::timestamptz IS NULL OR (created_at, id) < ($4, $5))
            ORDER BY created_at DESC, id DESC LIMIT $6
            """,
            user_id,
            status,
            project_id,
            *read_cursor(cursor),
            limit + 1,
        )
        return page_of(list(map(_task, rows)), limit, lambda task: (task.created_at, task.id))

    async def by_urgency(self, user_id: UUID, zone: ZoneInfo, done: bool) -> list[Task]:
        """Those that are done, or all the others: by deadline, then by priority."""
        rows = await self.db.fetch(
            """
            SELECT * FROM cortex.tasks WHERE user_id = $1 AND (status = 'done') = $2
            ORDER BY CASE WHEN $2 THEN updated_at END DESC,
                coalesce((due_at AT TIME ZONE 'UTC') + $3, due_on + time '23:59:59'),
                array_position(ARRAY['urgent', 'high', 'medium', 'low'], priority), created_at
            LIMIT $4
            """,
            user_id,
            done,
            datetime.now(zone).utcoffset(),
            MOST_UNFINISHED,
        )
        return list(map(_task, rows))

    async def create(self, user_id: UUID, task_id: UUID, new: NewTask) -> Task:
        """Making the same id again changes nothing."""
        values = {"id": task_id, "user_id": user_id, **await self._columns(user_id, dict(new))}
        await insert_row(self.db, "tasks", values)
        return await self.open(user_id, task_id)

    async def change(self, user_id: UUID, task_id: UUID, change: TaskChange) -> Task:
        given = {
            name: value
            for name, value in change.model_dump(exclude_unset=True).items()
            if value is not None or name in ("deadline", "project_id", "description")
        }
        task = await self.open(user_id, task_id)
        values = {**await self._columns(user_id, given), "updated_at": datetime.now(UTC)}
        await update_row(self.db, "tasks", task.id, values)
        return await self.open(user_id, task_id)

    async def delete(self, user_id: UUID, task_id: UUID) -> None:
        query = "DELETE FROM cortex.tasks WHERE user_id = $1 AND id = $2 RETURNING *"
        _task(await self.db.fetchrow(query, user_id, task_id))

    async def _columns(self, user_id: UUID, given: dict[str, Any]) -> dict[str, Any]:
        if "description" in given:
            given["description"] = given["description"] or ""
        if given.get("project_id") is not None:
            project = await self.projects.open(user_id, read_id(given["project_id"], "project"))
            given["project_id"] = project.id
        if "deadline" in given:
            deadline: date | None = given.pop("deadline")
            moment = deadline if isinstance(deadline, datetime) else None
            if moment and moment.tzinfo is None:
                moment = moment.replace(tzinfo=await self.profiles.time_zone(user_id))
            given |= {"due_at": moment, "due_on": None if moment else deadline}
        return given


def _task(row: asyncpg.Record | None) -> Task:
    if row is None:
        raise NotFound("task")
    return Task(**row, deadline=row["due_at"] or row["due_on"])
