"""The tools for tasks and projects."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from cortex_core.markdown import one_line
from cortex_core.text import counted, listed
from cortex_core.words import terms
from cortex_engine.tools.tool import Args, Arguments, Call, Receipt, Tool, ToolError
from cortex_tools.changes import log
from cortex_tools.repeats import HOW_TO_REPEAT, Repeat
from cortex_tools.tasks.models import (
    Deadline,
    Description,
    NewProject,
    NewTask,
    Priority,
    Revision,
    Status,
    Task,
    TaskChange,
    Title,
)
from cortex_tools.tasks.phrases import (
    deadline_of,
    differences,
    due_day,
    from_and_to,
    remarks,
    values_of,
)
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
    repeat: Repeat | None = Field(None, description=HOW_TO_REPEAT)
    project: Title | None = Field(None, description="Its name. It is made if it is new.")


class TaskCreate(TaskTool[TaskArguments]):
    """A repeating task is first due on the rule's first day from `deadline` on, or from today."""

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
                user_id, NewProject(name=arguments.project), call
            )
        new = NewTask(**dict(arguments), project_id=str(project.id) if project else None)
        task = await tasks.create(user_id, call.key, new, call)
        where = f" to {project.name}" if project else ""
        said = remarks(task, await self.tasks.profiles.time_zone(user_id))
        return Receipt(
            summary=f"Added the task “{task.title}”{where}{said}.",
            data={"task": task.model_dump(mode="json")},
        )


class Filter(Arguments):
    done: bool = Field(False, description="List finished tasks instead")
    due_by: date | None = Field(None, description="Only those with a deadline up to this day")
    day: date | None = Field(None, description="Those due on it come first. By default, today.")
    project: str | None = Field(None, max_length=500, description="Its name")
    limit: int = Field(20, ge=1, le=200)


class TaskList(TaskTool[Filter]):
    name = "task_list"
    title = "List tasks"
    description = "List the user's open tasks: today's first, then by deadline."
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
        if not arguments.done:
            first = arguments.day or datetime.now(zone).date()
            last = max(first, arguments.due_by or first)
            tasks.sort(key=lambda task: not first <= (due_day(task, zone) or date.min) <= last)
        shown = tasks[: arguments.limit]
        kind = "finished task" if arguments.done else "open task"
        more = f" These are the first {len(shown)}." if len(shown) < len(tasks) else ""
        return Receipt(
            summary=f"You have {counted(len(tasks), kind)}{which}.{more}",
            details="\n".join(f"- {one_line(task.title)}{remarks(task, zone)}" for task in shown),
            data={"tasks": [task.model_dump(mode="json") for task in shown]},
        )


class Update(Arguments):
    task: Title = Field(description="Its id, its title, or words from that")
    status: Status | None = Field(None, description="todo also marks a finished task as not done")
    priority: Priority | None = None
    deadline: Deadline | None = Field(None, description="A date, or a local date and time")
    title: Title | None = Field(None, description="A new title")
    repeat: Repeat | None = Field(None, description=HOW_TO_REPEAT)
    remove: list[Literal["deadline", "repeat"]] = Field([], description="What it should lose")


class TaskUpdate(TaskTool[Update]):
    """`data` has the `task`, its `changes` as {field: {from, to}}, and the `next` of a series."""

    name = "task_update"
    title = "Change a task"
    description = "Mark one of the user's tasks as done or not done, or change it."
    arguments = Update
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Update) -> Receipt:
        tasks, zone = self.tasks, await self.tasks.profiles.time_zone(call.user_id)
        given = arguments.model_dump(exclude_none=True, exclude={"task", "remove"})
        if both := given.keys() & set(arguments.remove):
            raise ToolError(f"The {min(both)} cannot be both set and removed. Nothing was changed.")
        given |= dict.fromkeys(arguments.remove)
        if not given:
            raise ToolError(f"Say what to change about “{arguments.task}”. Nothing was changed.")
        if made := await log.made_by(tasks.db, call):
            before, after = Task.model_validate(made.before), Task.model_validate(made.after)
            revision = await tasks.revision(tasks.db, before, after)
        else:
            task = await self._meant(call, arguments, zone)
            revision = await tasks.change(call.user_id, task.id, TaskChange(**given), call)
        changes = differences(revision.before, revision.after, zone)
        return Receipt(
            summary=_changed(revision, changes, list(given), zone),
            data={
                "task": revision.after.model_dump(mode="json"),
                "changes": changes,
                "next": revision.next and revision.next.model_dump(mode="json"),
            },
        )

    async def _meant(self, call: Call, arguments: Update, zone: ZoneInfo) -> Task:
        words, wanted = arguments.task, terms(arguments.task)
        unfinished = await self.tasks.by_urgency(call.user_id, zone, done=False)
        finished = await self.tasks.by_urgency(call.user_id, zone, done=True)
        tasks = unfinished + finished
        exact = {it.id for it in tasks if words.casefold() in (it.title.casefold(), str(it.id))}
        fitting = [it for it in tasks if it.id in exact or (wanted and wanted <= terms(it.title))]
        if not fitting:
            raise ToolError(f"No task matches “{words}”, so nothing was changed.")
        # "Not done" is about a task that is done or begun, and anything else about an open one.
        unlikely = "todo" if arguments.status == "todo" else "done"
        fitting = [it for it in fitting if it.status != unlikely] or fitting
        fitting = [it for it in fitting if it.id in exact] or fitting
        if len(titles := list(dict.fromkeys(f"“{task.title}”" for task in fitting))) > 1:
            raise ToolError(
                f"“{words}” matches {listed(titles)}. Say which one; nothing was changed."
            )
        return fitting[0]


def _changed(
    revision: Revision, changes: dict[str, dict[str, str]], asked: list[str], zone: ZoneInfo
) -> str:
    title, after = revision.before.title, revision.after
    if not changes:
        values = values_of(after, zone)
        already = "; ".join(f"its {name} is already {values[name]}" for name in asked)
        return f"“{title}” was not changed: {already}."
    if list(changes) == ["status"] and after.status == "done":
        said = f"Marked “{title}” as done."
    else:
        said = f"Changed “{title}”: {from_and_to(changes)}."
    if revision.next:
        return f"{said} The next is due {deadline_of(revision.next, zone)}."
    is_last = "status" in changes and after.status == "done" and after.repeat
    return f"{said} It was the last of its series." if is_last else said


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
            project = await projects.create(call.user_id, NewProject(**dict(arguments)), call)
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
