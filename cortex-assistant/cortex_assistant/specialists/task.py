from datetime import date, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading, Unsure
from cortex_assistant.specialists.steps import as_title, one_meant, one_step
from cortex_assistant.times.when import When
from cortex_assistant.understanding.time_words import when_in
from cortex_assistant.understanding.which import named
from cortex_tools.tasks.models import Task

STATUSES = {"done": "done", "undone": "todo", "started": "in_progress"}
MOST_TITLE_CHARS = 500
CANNOT_DELETE = "Nothing was deleted. I can mark a task as done; Tasks can delete it."
CANNOT_TELL = (
    "Nothing was changed: I could not tell what to change about “{}”. I can change its title, "
    "deadline, repeat, priority or status."
)


async def plan(context: Context, reading: Reading) -> Plan:
    match reading.action:
        case "add":
            return await _add(context, reading)
        case "list":
            return await _list(context, reading)
        case "erase":
            return Plan(words=[CANNOT_DELETE])
        case "project":
            if not (name := reading.values.get("title")):
                raise Unsure("What is the project called?", "words", about="title")
            return one_step(context, "task", "Add a project", "project_create", name=as_title(name))
        case _:
            return await _change(context, reading)


async def _add(context: Context, reading: Reading) -> Plan:
    values = reading.values
    if not (title := as_title(values.get("title", ""))):
        raise Unsure("What is the task?", "words", about="title")
    when = await when_in(context, values.get("when"))
    return one_step(
        context,
        "task",
        "Add a task",
        "task_create",
        title=title[:MOST_TITLE_CHARS],
        description=values["title"] if len(title) > MOST_TITLE_CHARS else None,
        deadline=_deadline(context, when, None),
        repeat=when.repeat,
        priority=values.get("priority"),
        project=values.get("project"),
    )


async def _list(context: Context, reading: Reading) -> Plan:
    step, show = partial(one_step, context, "task"), reading.values.get("show")
    if show == "projects":
        return step("List projects", "project_list")
    last: date | None = context.now.date() - timedelta(1)
    if show != "overdue":
        when = await when_in(context, reading.values.get("when"), or_none=True)
        last = when.last_day or when.day
    return step(
        "List tasks",
        "task_list",
        due_by=last and last.isoformat(),
        done=show == "finished",
        project=reading.values.get("project"),
    )


async def _change(context: Context, reading: Reading) -> Plan:
    values, status = reading.values, STATUSES.get(reading.action)
    tasks = {str(task.id): task for task in await context.tasks()}
    if not tasks:
        return Plan(words=["Nothing was changed: you have no tasks."])
    # "Not done" is about a task that is done or begun, and anything else about an open one.
    unlikely, latest = "todo" if status == "todo" else "done", context.latest.task_id
    likely = {id_: it for id_, it in tasks.items() if it.status != unlikely or id_ == latest}
    words = values.get("task", "")
    names_any = named(words, _titles(tasks))
    fitting = tasks if names_any and not named(words, _titles(likely)) else likely
    former = named(words, context.latest.old_titles)
    if len(former) == 1 and not (reading.chosen or names_any):
        reading = reading.with_(chosen=former[0])
    task = tasks[await one_meant(context, reading, "task", _titles(fitting or tasks), latest)]
    when = await when_in(context, values.get("when"))
    changes = {
        "status": status,
        "title": as_title(values.get("title", ""))[:MOST_TITLE_CHARS],
        "deadline": _deadline(context, when, task.deadline),
        "repeat": when.repeat,
        "priority": values.get("priority"),
        "remove": [values["remove"]] if "remove" in values else None,
    }
    if not any(changes.values()):
        return Plan(words=[CANNOT_TELL.format(task.title)])
    label = f"Change “{task.title[:100]}”"
    return one_step(context, "task", label, "task_update", task=str(task.id), **changes)


def _titles(tasks: dict[str, Task]) -> dict[str, str]:
    return {id_: task.title for id_, task in tasks.items()}


def _deadline(context: Context, when: When, old: date | None) -> str | None:
    """A time alone keeps the day of a deadline that lies ahead."""
    now = context.now
    if isinstance(old, datetime):
        old = old.astimezone(now.tzinfo).replace(tzinfo=None)
    if when.shift:
        if old is None or (when.shift.seconds and not isinstance(old, datetime)):
            raise Unsure("When should it be due?", "time", about="when")
        return (old + when.shift).isoformat()
    old_day = old.date() if isinstance(old, datetime) else old
    if when.may_be_next_week and old_day and old_day > now.date():
        raise Unsure(f"Today, or next {now:%A}?", "time", about="when")
    day = when.last_day or when.day
    if when.start and not day and old_day and old_day > now.date():
        day = old_day
    deadline = When(day=day, start=when.start).moment(now)
    if when.zone and isinstance(deadline, datetime):
        deadline = deadline.replace(tzinfo=ZoneInfo(when.zone))
    return deadline.isoformat() if deadline else None
