"""When a task is due, and when the next of a repeating one is. Each gives the columns to store."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from cortex_tools.repeats import Rule
from cortex_tools.tasks.models import Task

DAY = timedelta(days=1)
Columns = dict[str, Any]


def columns(deadline: date | None, repeat: str | None, repeat_from: datetime | None) -> Columns:
    moment = deadline.astimezone(UTC) if isinstance(deadline, datetime) else None
    due = {"due_at": moment, "due_on": None if moment else deadline}
    return {**due, "repeat": repeat, "repeat_from": repeat_from}


async def planned(deadline: date | None, repeat: str | None, zone: ZoneInfo) -> Columns:
    """A repeating task is due on the rule's first day from its deadline on, or from today."""
    if repeat is None:
        return columns(deadline and _placed(deadline, zone), None, None)
    deadline = deadline or datetime.now(zone).date()
    start = _on_the_wall(deadline, zone)
    start = datetime.combine(await Rule.read(repeat).first_from(start.date()), start.time())
    return columns(_like(deadline, start, zone), repeat, start)


async def changed(task: Task, given: Mapping[str, Any], zone: ZoneInfo) -> Columns:
    deadline = given.get("deadline", task.deadline)
    repeat = given.get("repeat", task.repeat if deadline else None)
    if not (repeat and repeat == task.repeat and deadline and task.deadline and task.repeat_from):
        return await planned(deadline, repeat, zone)
    if _placed(deadline, zone) == task.deadline:
        return {}
    # This one may fall on any day, and the series goes on from it with the times that are left.
    rule, due = Rule.read(repeat), _on_the_wall(task.deadline, zone).date()
    if "COUNT" in rule.parts and (found := await rule.next_from(task.repeat_from.date(), due)):
        rule = rule.with_(COUNT=str(int(rule.parts["COUNT"]) - found[1]))
    return columns(_placed(deadline, zone), str(rule), _on_the_wall(deadline, zone))


async def following(task: Task, zone: ZoneInfo) -> Columns | None:
    """The next after this one that is still to come: days that were missed are not made up for."""
    if not (task.repeat and task.repeat_from and task.deadline):
        return None
    due, now = _on_the_wall(task.deadline, zone).date(), _on_the_wall(datetime.now(UTC), zone)
    is_over = isinstance(task.deadline, datetime) and task.repeat_from.time() <= now.time()
    earliest = max(due + DAY, now.date() + is_over * DAY)
    found = await Rule.read(task.repeat).next_from(task.repeat_from.date(), earliest)
    if found is None:
        return None
    start = datetime.combine(found[0], task.repeat_from.time())
    return columns(_like(task.deadline, start, zone), task.repeat, task.repeat_from)


def _placed(deadline: date, zone: ZoneInfo) -> date:
    if not isinstance(deadline, datetime):
        return deadline
    return deadline.replace(tzinfo=deadline.tzinfo or zone).astimezone(UTC)


def _on_the_wall(deadline: date, zone: ZoneInfo) -> datetime:
    if not isinstance(deadline, datetime):
        return datetime.combine(deadline, time())
    return deadline.astimezone(zone).replace(tzinfo=None) if deadline.tzinfo else deadline


def _like(deadline: date, start: datetime, zone: ZoneInfo) -> date:
    """A moment if `deadline` is one, and otherwise a whole day."""
    return _placed(start, zone) if isinstance(deadline, datetime) else start.date()
