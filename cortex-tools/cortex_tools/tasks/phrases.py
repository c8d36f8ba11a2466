"""Tasks as receipts word them."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from cortex_tools.tasks.models import Task


def due_day(task: Task, zone: ZoneInfo) -> date | None:
    if isinstance(task.deadline, datetime):
        return task.deadline.astimezone(zone).date()
    return task.deadline


def remarks(task: Task, zone: ZoneInfo) -> str:
    """Such as " (due Fri 2027-03-12, high priority)"."""
    said = []
    if day := due_day(task, zone):
        late = task.status != "done" and day < datetime.now(zone).date()
        moment = task.deadline if isinstance(task.deadline, datetime) else None
        time = f" {moment.astimezone(zone):%H:%M}" if moment else ""
        said.append(f"{'overdue since' if late else 'due'} {day:%a %Y-%m-%d}{time}")
    if task.priority != "medium":
        said.append("urgent" if task.priority == "urgent" else f"{task.priority} priority")
    if task.status != "todo":
        said.append(task.status.replace("_", " "))
    return f" ({', '.join(said)})" if said else ""
