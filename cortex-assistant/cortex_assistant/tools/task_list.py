from datetime import date

from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_assistant.tasks.wording import due_day, remarks
from cortex_core.markdown import one_line
from cortex_core.text import counted
from cortex_engine.tools.tool import Arguments, Call, Receipt, ToolError


class Filter(Arguments):
    done: bool = Field(False, description="List finished tasks instead")
    due_by: date | None = Field(None, description="Only those with a deadline up to this day")
    project: str | None = Field(None, max_length=500, description="Its name")
    limit: int = Field(20, ge=1, le=200)


class TaskList(KitTool[Filter]):
    name = "task_list"
    title = "List tasks"
    description = "List the user's open tasks, the most urgent first."
    arguments = Filter

    async def perform(self, call: Call, arguments: Filter) -> Receipt:
        zone = await self.kit.profiles.time_zone(call.user_id)
        tasks = await self.kit.tasks.by_urgency(call.user_id, zone, arguments.done)
        which = ""
        if arguments.project:
            project = await self.kit.tasks.projects.named(call.user_id, arguments.project)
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
