from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

import asyncpg

from cortex_core.db.connection import Connection, Database, Queries
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.db.rows import insert_row, update_row
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_core.text import read_id
from cortex_engine.tools.tool import Call
from cortex_tools.changes import log
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.profile.store import Profiles
from cortex_tools.repeats import repeat_in_words
from cortex_tools.tasks import deadlines
from cortex_tools.tasks.models import NewTask, Revision, Status, Task, TaskChange
from cortex_tools.tasks.projects import Projects

MOST_UNFINISHED = 5_000
PLAIN = ("title", "description", "status", "priority", "project_id")
SCHEDULE = ("deadline", "repeat", "repeat_from")


@dataclass(frozen=True)
class Tasks:
    db: Database
    projects: Projects
    profiles: Profiles

    async def open(self, user_id: UUID, task_id: UUID) -> Task:
        return _task(await _row(self.db, user_id, task_id))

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

    async def create(
        self, user_id: UUID, task_id: UUID, new: NewTask, call: Call | None = None
    ) -> Task:
        """Making the same id again changes nothing. What a `call` makes can be undone."""
        zone = await self.profiles.time_zone(user_id)
        values = await self._plain(user_id, dict(new))
        values |= await deadlines.planned(new.deadline, new.repeat, zone)
        async with self.db.acquire() as conn, conn.transaction():
            now = datetime.now(UTC)
            times = {"created_at": now, "updated_at": now}
            await insert_row(conn, "tasks", {"id": task_id, "user_id": user_id, **values, **times})
            task = _task(await _row(conn, user_id, task_id))
            if call:
                await log.record(conn, call, "task", None, task)
        return task

    async def change(
        self, user_id: UUID, task_id: UUID, change: TaskChange, call: Call | None = None
    ) -> Revision:
        """What a `call` changes can be undone."""
        zone = await self.profiles.time_zone(user_id)
        given = {
            name: value
            for name, value in change.model_dump(exclude_unset=True).items()
            if value is not None or name in ("deadline", "repeat", "project_id", "description")
        }
        values = await self._plain(user_id, given)
        async with self.db.acquire() as conn, conn.transaction():
            row = await _row(conn, user_id, task_id, lock=True)
            before = after = _task(row)
            values |= await deadlines.changed(before, given, zone)
            if row and any(row[name] != value for name, value in values.items()):
                await update_row(conn, "tasks", task_id, values | {"updated_at": datetime.now(UTC)})
                after = _task(await _row(conn, user_id, task_id))
                await _keep_series(conn, user_id, before, after, zone)
                if call:
                    await log.record(conn, call, "task", before, after)
            return await self.revision(conn, before, after)

    async def revision(self, db: Queries, before: Task, after: Task) -> Revision:
        following = await _following(db, after) if _finishes(before, after) else None
        return Revision(before=before, after=after, next=following)

    async def revert(
        self, conn: Connection, user_id: UUID, before: Task | None, after: Task, zone: ZoneInfo
    ) -> None:
        """Take back one change, and leave later changes to other fields alone."""
        row = await _row(conn, user_id, after.id, lock=True)
        if row is None:
            raise CannotUndo(f"The task “{after.title}” has been deleted since")
        now = _task(row)
        names = [it for it in PLAIN + SCHEDULE if not before or _differ(before, after, it)]
        names += SCHEDULE if set(names) & set(SCHEDULE) else ()
        if any(_differ(now, after, name) for name in names):
            raise CannotUndo(f"The task “{now.title}” has changed since")
        if before is None:
            await conn.execute("DELETE FROM cortex.tasks WHERE id = $1", after.id)
            return
        if _finishes(before, after) and not await _drop_following(conn, after):
            raise CannotUndo(f"The next “{now.title}” has changed since")
        values = {name: getattr(before, name) for name in names if name in PLAIN}
        if "deadline" in names:
            values |= deadlines.columns(before.deadline, before.repeat, before.repeat_from)
        is_latest = now.updated_at == after.updated_at
        values["updated_at"] = before.updated_at if is_latest else datetime.now(UTC)
        await update_row(conn, "tasks", after.id, values)
        await _keep_series(conn, user_id, now, _task(await _row(conn, user_id, after.id)), zone)

    async def delete(self, user_id: UUID, task_id: UUID) -> None:
        query = "DELETE FROM cortex.tasks WHERE user_id = $1 AND id = $2 RETURNING *"
        _task(await self.db.fetchrow(query, user_id, task_id))

    async def _plain(self, user_id: UUID, given: dict[str, Any]) -> dict[str, Any]:
        values = {name: value for name, value in given.items() if name in PLAIN}
        if "description" in values:
            values["description"] = values["description"] or ""
        if values.get("project_id") is not None:
            project = await self.projects.open(user_id, read_id(values["project_id"], "project"))
            values["project_id"] = project.id
        return values


def _differ(one: Task, other: Task, name: str) -> bool:
    return bool(getattr(one, name) != getattr(other, name))


def _finishes(before: Task, after: Task) -> bool:
    return before.status != "done" and after.status == "done"


async def _keep_series(
    conn: Connection, user_id: UUID, before: Task, after: Task, zone: ZoneInfo
) -> None:
    """Finishing a repeating task brings the next one, and reopening it takes that away."""
    if before.status == "done" and after.status != "done":
        await _drop_following(conn, after)
    elif _finishes(before, after) and (due := await deadlines.following(after, zone)):
        now = datetime.now(UTC)
        values = {name: getattr(after, name) for name in PLAIN} | due
        values |= {"status": "todo", "follows": after.id, "created_at": now, "updated_at": now}
        await insert_row(conn, "tasks", {"id": uuid4(), "user_id": user_id, **values})


async def _following(db: Queries, task: Task) -> Task | None:
    row = await db.fetchrow("SELECT * FROM cortex.tasks WHERE follows = $1", task.id)
    return None if row is None else _task(row)


async def _drop_following(conn: Connection, task: Task) -> bool:
    """One that has been changed stays. Say whether there is none now."""
    query = "DELETE FROM cortex.tasks WHERE follows = $1 AND updated_at = created_at"
    await conn.execute(query, task.id)
    return await _following(conn, task) is None


async def _row(
    db: Queries, user_id: UUID, task_id: UUID, lock: bool = False
) -> asyncpg.Record | None:
    query = f"SELECT * FROM cortex.tasks WHERE user_id = $1 AND id = $2 {'FOR UPDATE' * lock}"
    return await db.fetchrow(query, user_id, task_id)


def _task(row: asyncpg.Record | None) -> Task:
    if row is None:
        raise NotFound("task")
    deadline = row["due_at"] or row["due_on"]
    return Task(**row, deadline=deadline, repeat_in_words=repeat_in_words(row["repeat"]))
