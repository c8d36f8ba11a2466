"""A change that no approval stands before is put to the user if the local model doubts it."""

from collections.abc import Iterator
from typing import Any

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, PlanStep, Reading, Unsure
from cortex_assistant.understanding.checks import ASKED
from cortex_core.text import listed

DEEDS = {
    "task_create": "add the task “{title}”",
    "project_create": "add the project “{name}”",
    "profile_put": "set your {key} to “{value}”",
    "memory_update": "change what I remember to “{text}”",
    "memory_add": "remember “{text}”",
    "gmail_draft": "save a draft in Gmail",
}
STATUSES = {"done": "done", "todo": "not done", "in_progress": "started"}
SURE_NO = 0.8  # The model leans to "no", so only a surer one counts.


async def require_certainty(context: Context, reading: Reading, plan: Plan) -> None:
    """Raises `Unsure`. A provider's model gives no odds, and an answered question needs none."""
    if reading.confidence is None:
        return
    is_sure = reading.confidence >= context.kit.settings.planner_confidence
    for step in plan.steps:
        deed = await _deed(context, step)
        # Only finishing gets a second look: of other changes the model doubts most right ones too.
        finishes = step.arguments.get("status") == "done"
        if deed and (not is_sure or (finishes and not await _is_asked(context, reading, deed))):
            raise Unsure(f"Shall I {deed}?", "yes")


async def _is_asked(context: Context, reading: Reading, deed: str) -> bool:
    """A small model that has to choose an action finds one. Shown the result, it can say no."""
    heard = await ASKED.fill(context.models, f"Message: {reading.text}", f"Change: {deed}")
    return heard.choice == "yes" or not heard.is_surer_than(SURE_NO)


async def _deed(context: Context, step: PlanStep) -> str | None:
    if step.tool == "task_update":
        titles = {str(task.id): task.title for task in await context.tasks()}
        return listed(list(_task_changes(f"“{titles[step.arguments['task']]}”", step.arguments)))
    return DEEDS[step.tool].format(**step.arguments) if step.tool in DEEDS else None


def _task_changes(task: str, changes: dict[str, Any]) -> Iterator[str]:
    if "status" in changes:
        yield f"mark {task} as {STATUSES[changes['status']]}"
    if "title" in changes:
        yield f"rename {task} to “{changes['title']}”"
    if "deadline" in changes:
        yield f"make {task} due {changes['deadline'][:16].replace('T', ' at ')}"
    if "priority" in changes:
        yield f"give {task} {changes['priority']} priority"
    if "repeat" in changes:
        yield f"make {task} repeat"
    for name in changes.get("remove", ()):
        yield f"take the {name} off {task}"
