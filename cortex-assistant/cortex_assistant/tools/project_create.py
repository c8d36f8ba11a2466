from cortex_assistant.kit import KitTool
from cortex_assistant.tasks.models import Description, NewProject, Title
from cortex_engine.tools.tool import Arguments, Call, Receipt


class Wanted(Arguments):
    name: Title
    description: Description = ""


class ProjectCreate(KitTool[Wanted]):
    name = "project_create"
    title = "Add a project"
    description = "Make a project to group the user's tasks."
    arguments = Wanted
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Wanted) -> Receipt:
        projects = self.kit.tasks.projects
        if project := await projects.named(call.user_id, arguments.name):
            summary = f"You already have the project “{project.name}”."
        else:
            project = await projects.create(call.user_id, NewProject(**dict(arguments)))
            summary = f"Made the project “{project.name}”."
        return Receipt(summary=summary, data={"project": project.model_dump(mode="json")})
