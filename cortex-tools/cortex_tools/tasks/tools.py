"""The tools for tasks and projects."""

from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import Field

from cortex_core.markdown import one_line
from cortex_core.text import counted, listed
from cortex_core.words import terms
from cortex_engine.tools.tool import Args, Arguments, Call, Receipt, Tool, ToolError
from cortex_tools.tasks.models import (
    Deadline,
    Description,
    NewProject,
    NewTask,
    Priority,
    Status,
    Task,
    TaskChange,
    Title,
)
from cortex_tools.tasks.phrases import due_day, remarks
from cortex_tools.tasks.service import Tasks

MOST_LISTED = 200


@dataclass(frozen=True)
class TaskTool(Tool[Args]):
    tasks: Tasks


class TaskArguments(Arguments):
    title: Title
    description: Description = ""
    priority: Priority = "medium"
    deadline: Deadline | None = Field(None, description="A date, or a local date and time")
    project: Title | None = Field(None, description="Its name. It is made if it is new.")


class TaskCreate(TaskTool[TaskArguments]):
    name = "task_create"
    title = "Add a task"
    description = "Add a task to the user's list."
    arguments = TaskArguments
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: TaskArguments) -> Receipt:
        tasks, user_id, project = self.tasks, call.user_id, None
        if arguments.project:
            project = await tasks.projects.named(user_id, arguments.project)
            project = project or await tasks.projects.create(
                user_id, NewProject(name=arguments.project)
            )
        new = NewTask(**dict(arguments), project_id=str(project.id) if project else None)
        task = await tasks.create(user_id, call.key, new)
        where = f" to {project.name}" if project else ""
        said = remarks(task, await self.tasks.profiles.time_zone(user_id))
        return Receipt(
            summary=f"Added the task “{task.title}”{where}{said}.",
            data={"task": task.model_dump(mode="json")},
        )


class Filter(Arguments):
    done: bool = Field(False, description="List finished tasks instead")
    due_by: date | None = Field(None, description="Only those with a deadline up to this day")
    project: str | None = Field(None, max_length=500, description="Its name")
    limit: int = Field(20, ge=1, le=200)


class TaskList(TaskTool[Filter]):
    name = "task_list"
    title = "List tasks"
    description = "List the user's open tasks, the most urgent first."
    arguments = Filter

    async def perform(self, call: Call, arguments: Filter) -> Receipt:
        zone = await self.tasks.profiles.time_zone(call.user_id)
        tasks = await self.tasks.by_urgency(call.user_id, zone, arguments.done)
        which = ""
        if arguments.project:
            project = await self.tasks.projects.named(call.user_id, arguments.project)
            if project is None:
                raise ToolError(f"You have no project called “{arguments.project}”.")
            tasks = [task for task in tasks if task.project_id == project.id]
            which += f" in {project.name}"
        if last := arguments.due_by:
            tasks = [task for task in tasks if (due_day(task, zone) or date.max) <= last]
            which += f" due by {last:%a %Y-%m-%d}"
        shown = tasks[: arguments.limit]
        kind = "finished task" if arguments.done else "open task"
        more = f" These are the first {len(shown)}." if len(shown) < len(tasks) else ""
        return Receipt(
            summary=f"You have {counted(len(tasks), kind)}{which}.{more}",
            details="\n".join(f"- {one_line(task.title)}{remarks(task, zone)}" for task in shown),
            data={"tasks": [task.model_dump(mode="json") for task in shown]},
        )


class Update(Arguments):
    task: Title = Field(description="Its title, or words from it")
    status: Status | None = None
    priority: Priority | None = None
    deadline: Deadline | None = Field(None, description="A date, or a local date and time")
    title: Title | None = Field(None, description="A new title")


class TaskUpdate(TaskTool[Update]):
    name = "task_update"
    title = "Change a task"
    description = "Mark one of the user's tasks as done, or change it."
    arguments = Update
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Update) -> Receipt:
        zone = await self.tasks.profiles.time_zone(call.user_id)
        if "task_id" in call.notes:  # The change may have made its title match no longer.
            task_id = UUID(call.notes["task_id"])
        else:
            tasks = await self.tasks.by_urgency(call.user_id, zone, done=False)
            if arguments.status in ("todo", "in_progress"):
                tasks += await self.tasks.by_urgency(call.user_id, zone, done=True)
            task_id = _meant(arguments.task, tasks).id
            await call.note({"task_id": str(task_id)})
        change = TaskChange(**arguments.model_dump(exclude_none=True, exclude={"task"}))
        task = await self.tasks.change(call.user_id, task_id, change)
        return Receipt(
            summary=f"Marked “{task.title}” as done."
            if arguments.status == "done"
            else f"Changed the task “{task.title}”{remarks(task, zone)}.",
            data={"task": task.model_dump(mode="json")},
        )


def _meant(words: str, tasks: list[Task]) -> Task:
    wanted = terms(words)
    exact = [task for task in tasks if words.casefold() in (task.title.casefold(), str(task.id))]
    fitting = exact[:1] or [task for task in tasks if wanted and wanted <= terms(task.title)]
    if not fitting:
        raise ToolError(f"No open task matches “{words}”, so nothing was changed.")
    if len(fitting) > 1:
        titles = listed([f"“{task.title}”" for task in fitting])
        raise ToolError(f"“{words}” matches {titles}. Say which one; nothing was changed.")
    return fitting[0]


class ProjectArguments(Arguments):
    name: Title
    description: Description = ""


class ProjectCreate(TaskTool[ProjectArguments]):
    name = "project_create"
    title = "Add a project"
    description = "Make a project to group the user's tasks."
    arguments = ProjectArguments
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: ProjectArguments) -> Receipt:
        projects = self.tasks.projects
        if project := await projects.named(call.user_id, arguments.name):
            summary = f"You already have the project “{project.name}”."
        else:
            project = await projects.create(call.user_id, NewProject(**dict(arguments)))
            summary = f"Made the project “{project.name}”."
        return Receipt(summary=summary, data={"project": project.model_dump(mode="json")})


class ProjectList(TaskTool[Arguments]):
    name = "project_list"
    title = "List projects"
    description = "List the user's projects, each with its number of open tasks."
    arguments = Arguments

    async def perform(self, call: Call, arguments: Arguments) -> Receipt:
        page = await self.tasks.projects.page(call.user_id, MOST_LISTED, None)
        more = "more than " if page.next_cursor else ""
        return Receipt(
            summary=f"You have {more}{counted(len(page.items), 'project')}.",
            details="\n".join(
                f"- {one_line(project.name)}: {counted(project.open_tasks, 'open task')}"
                for project in page.items
            ),
        )
