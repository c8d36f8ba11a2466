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
MARGIN_TO_ALTER = 0.15  # Something added by mistake does less harm than something overwritten.
SURE_NO = 0.8  # The model leans to "no", so only a surer one counts.


async def require_certainty(context: Context, reading: Reading, plan: Plan) -> None:
    """Raises `Unsure`. A provider's model gives no odds, and a yes needs none."""
    if reading.confidence is None:
        return
    margin = reading.confidence - context.kit.settings.planner_confidence
    if plan.undoes and margin < MARGIN_TO_ALTER:
        raise Unsure("Shall I undo my last change?", "yes")
    for step in plan.steps:
        deed = await _deed(context, step)
        is_sure = margin >= (MARGIN_TO_ALTER if _overwrites(step) else 0)
        is_sure &= "remove" not in step.arguments  # The model writes that where it finds no value.
        # Only finishing gets a second look: of other changes the model doubts most right ones too.
        finishes = step.arguments.get("status") == "done"
        if deed and (not is_sure or (finishes and not await _is_asked(context, reading, deed))):
            raise Unsure(f"Shall I {deed}?", "yes")


def _overwrites(step: PlanStep) -> bool:
    renames = step.tool == "task_update" and "title" in step.arguments
    return renames or step.tool in ("memory_update", "profile_put")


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
