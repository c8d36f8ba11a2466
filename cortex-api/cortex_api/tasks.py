from uuid import uuid4

from fastapi import APIRouter

from cortex_api.access import Caller
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page
from cortex_core.text import read_id
from cortex_tools.tasks.models import (
    NewProject,
    NewTask,
    Project,
    ProjectChange,
    Status,
    Task,
    TaskChange,
)

router = APIRouter(tags=["tasks"])


@router.get("/tasks")
async def list_tasks(
    caller: Caller,
    cortex: Cortex,
    status: Status | None = None,
    project_id: str | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Task]:
    """The caller's own, newest first."""
    project = await get_project(project_id, caller, cortex) if project_id else None
    return await cortex.kit.tasks.page(
        caller.id, status, project.id if project else None, limit, cursor
    )


@router.post("/tasks")
async def create_task(new: NewTask, caller: Caller, cortex: Cortex) -> Task:
    return await cortex.kit.tasks.create(caller.id, uuid4(), new)


@router.get("/tasks/{task_id}")
async def get_task(task_id: str, caller: Caller, cortex: Cortex) -> Task:
    return await cortex.kit.tasks.open(caller.id, read_id(task_id, "task"))


@router.patch("/tasks/{task_id}")
async def change_task(task_id: str, change: TaskChange, caller: Caller, cortex: Cortex) -> Task:
    """Finishing a repeating task makes the next one."""
    return (await cortex.kit.tasks.change(caller.id, read_id(task_id, "task"), change)).after


@router.delete("/tasks/{task_id}", status_code=204)
async def delete_task(task_id: str, caller: Caller, cortex: Cortex) -> None:
    await cortex.kit.tasks.delete(caller.id, read_id(task_id, "task"))


@router.get("/projects")
async def list_projects(
    caller: Caller, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Project]:
    return await cortex.kit.tasks.projects.page(caller.id, limit, cursor)


@router.post("/projects")
async def create_project(new: NewProject, caller: Caller, cortex: Cortex) -> Project:
    return await cortex.kit.tasks.projects.create(caller.id, new)


@router.get("/projects/{project_id}")
async def get_project(project_id: str, caller: Caller, cortex: Cortex) -> Project:
    return await cortex.kit.tasks.projects.open(caller.id, read_id(project_id, "project"))


@router.patch("/projects/{project_id}")
async def change_project(
    project_id: str, change: ProjectChange, caller: Caller, cortex: Cortex
) -> Project:
    return await cortex.kit.tasks.projects.change(caller.id, read_id(project_id, "project"), change)


@router.delete("/projects/{project_id}", status_code=204)
async def delete_project(project_id: str, caller: Caller, cortex: Cortex) -> None:
    """Its tasks stay, without a project."""
    await cortex.kit.tasks.projects.delete(caller.id, read_id(project_id, "project"))
