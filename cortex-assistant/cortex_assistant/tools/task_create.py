from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_assistant.tasks.models import (
    Deadline,
    Description,
    NewProject,
    NewTask,
    Priority,
    Title,
)
from cortex_assistant.tasks.wording import remarks
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Wanted(Arguments):
    title: Title
    description: Description = ""
    priority: Priority = "medium"
    deadline: Deadline | None = Field(None, description="A date, or a local date and time")
    project: Title | None = Field(None, description="Its name. It is made if it is new.")


class TaskCreate(KitTool[Wanted]):
    name = "task_create"
    title = "Add a task"
    description = "Add a task to the user's list."
    arguments = Wanted
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Wanted) -> Receipt:
        tasks, user_id, project = self.kit.tasks, call.user_id, None
        if arguments.project:
            project = await tasks.projects.named(user_id, arguments.project)
            project = project or await tasks.projects.create(
                user_id, NewProject(name=arguments.project)
            )
        new = NewTask(**dict(arguments), project_id=str(project.id) if project else None)
        task = await tasks.create(user_id, call.key, new)
        where = f" to {project.name}" if project else ""
        said = remarks(task, await self.kit.profiles.time_zone(user_id))
        return Receipt(
            summary=f"Added the task “{task.title}”{where}{said}.",
            data={"task": task.model_dump(mode="json")},
        )
