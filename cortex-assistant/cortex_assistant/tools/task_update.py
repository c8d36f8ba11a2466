from uuid import UUID

from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_assistant.tasks.models import Deadline, Priority, Status, Task, TaskChange, Title
from cortex_assistant.tasks.wording import remarks
from cortex_core.text import listed
from cortex_core.words import terms
from cortex_engine.tools.tool import Arguments, Call, Receipt, ToolError


class Update(Arguments):
    task: Title = Field(description="Its title, or words from it")
    status: Status | None = None
    priority: Priority | None = None
    deadline: Deadline | None = Field(None, description="A date, or a local date and time")
    title: Title | None = Field(None, description="A new title")


class TaskUpdate(KitTool[Update]):
    name = "task_update"
    title = "Change a task"
    description = "Mark one of the user's tasks as done, or change it."
    arguments = Update
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Update) -> Receipt:
        zone = await self.kit.profiles.time_zone(call.user_id)
        if "task_id" in call.notes:  # The change may have made its title match no longer.
            task_id = UUID(call.notes["task_id"])
        else:
            tasks = await self.kit.tasks.by_urgency(call.user_id, zone, done=False)
            if arguments.status in ("todo", "in_progress"):
                tasks += await self.kit.tasks.by_urgency(call.user_id, zone, done=True)
            task_id = _meant(arguments.task, tasks).id
            await call.note({"task_id": str(task_id)})
        change = TaskChange(**arguments.model_dump(exclude_none=True, exclude={"task"}))
        task = await self.kit.tasks.change(call.user_id, task_id, change)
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
