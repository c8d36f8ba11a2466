from cortex_assistant.kit import KitTool
from cortex_core.markdown import one_line
from cortex_core.text import counted
from cortex_engine.tools.tool import Arguments, Call, Receipt

MOST_LISTED = 200


class ProjectList(KitTool[Arguments]):
    name = "project_list"
    title = "List projects"
    description = "List the user's projects, each with its number of open tasks."
    arguments = Arguments

    async def perform(self, call: Call, arguments: Arguments) -> Receipt:
        page = await self.kit.tasks.projects.page(call.user_id, MOST_LISTED, None)
        more = "more than " if page.next_cursor else ""
        return Receipt(
            summary=f"You have {more}{counted(len(page.items), 'project')}.",
            details="\n".join(
                f"- {one_line(project.name)}: {counted(project.open_tasks, 'open task')}"
                for project in page.items
            ),
        )
