"""Tasks as receipts word them."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from cortex_tools.tasks.models import Task

STATUSES = {"todo": "not done", "in_progress": "in progress", "done": "done"}


def due_day(task: Task, zone: ZoneInfo) -> date | None:
    if isinstance(task.deadline, datetime):
        return task.deadline.astimezone(zone).date()
    return task.deadline


def remarks(task: Task, zone: ZoneInfo) -> str:
    """Such as " (due Fri 2027-03-12, high priority)"."""
    said = []
    if day := due_day(task, zone):
        late = task.status != "done" and day < datetime.now(zone).date()
        said.append(f"{'overdue since' if late else 'due'} {deadline_of(task, zone)}")
    if task.repeat_in_words:
        said.append(f"repeats {task.repeat_in_words}")
    if task.priority != "medium":
        said.append("urgent" if task.priority == "urgent" else f"{task.priority} priority")
    if task.status != "todo":
        said.append(STATUSES[task.status])
    return f" ({', '.join(said)})" if said else ""


def deadline_of(task: Task, zone: ZoneInfo) -> str:
    if isinstance(task.deadline, datetime):
        return f"{task.deadline.astimezone(zone):%a %Y-%m-%d %H:%M}"
    return f"{task.deadline:%a %Y-%m-%d}" if task.deadline else "none"


def values_of(task: Task, zone: ZoneInfo) -> dict[str, str]:
    return {
        "title": f"“{task.title}”",
        "status": STATUSES[task.status],
        "priority": task.priority,
        "deadline": deadline_of(task, zone),
        "repeat": task.repeat_in_words or "none",
    }


def differences(before: Task, after: Task, zone: ZoneInfo) -> dict[str, dict[str, str]]:
    old, new = values_of(before, zone), values_of(after, zone)
    return {
        name: {"from": old[name], "to": new[name]}
        for name in old
        if getattr(before, name) != getattr(after, name)
    }


def from_and_to(changed: dict[str, dict[str, str]]) -> str:
    return "; ".join(f"{name} from {it['from']} to {it['to']}" for name, it in changed.items())
