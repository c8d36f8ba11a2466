import re
from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, StringConstraints

from cortex_core.schema import Schema
from cortex_tools.repeats import Repeat

SYNONYMS = {
    "open": "todo",
    "pending": "todo",
    "to_do": "todo",
    "doing": "in_progress",
    "completed": "done",
    "normal": "medium",
}


def _word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = re.sub(r"[ -]", "_", value.strip().lower())
    return SYNONYMS.get(word, word)


def _day_or_moment(value: object) -> object:
    """Left to itself, pydantic would take midnight for a whole day, and digits for a timestamp."""
    if not isinstance(value, str):
        return value
    try:
        return (date if len(value) <= 10 else datetime).fromisoformat(value)
    except ValueError:
        raise ValueError("write it like 2027-03-12 or 2027-03-12T09:30") from None


def _plausible(deadline: date) -> date:
    if not 1900 <= deadline.year <= 3000:
        raise ValueError("the year should be between 1900 and 3000")
    return deadline


Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Description = Annotated[str, Field(max_length=20_000)]
Status = Annotated[Literal["todo", "in_progress", "done"], BeforeValidator(_word)]
Priority = Annotated[Literal["low", "medium", "high", "urgent"], BeforeValidator(_word)]
# A day, or a moment. A moment without an offset is in its owner's time zone.
Deadline = Annotated[datetime | date, BeforeValidator(_day_or_moment), AfterValidator(_plausible)]


class NewTask(Schema):
    title: Title
    description: Description | None = None
    status: Status = "todo"
    priority: Priority = "medium"
    deadline: Deadline | None = None
    repeat: Repeat | None = None
    project_id: str | None = None


class TaskChange(Schema):
    """What is left out stays. Null removes a repeat, a project, or a deadline with its repeat."""

    title: Title | None = None
    description: Description | None = None
    status: Status | None = None
    priority: Priority | None = None
    deadline: Deadline | None = None
    repeat: Repeat | None = None
    project_id: str | None = None


class Task(Schema):
    id: UUID
    title: str
    description: str
    status: Status
    priority: Priority
    deadline: Annotated[datetime | date, BeforeValidator(_day_or_moment)] | None
    repeat: str | None  # An RRULE. Finishing the task makes the next.
    repeat_in_words: str | None
    repeat_from: datetime | None  # The series' first deadline, on its owner's wall clock.
    follows: UUID | None  # The task whose finishing made this one.
    project_id: UUID | None
    created_at: datetime
    updated_at: datetime


class Revision(Schema):
    before: Task
    after: Task
    next: Task | None  # What finishing a repeating task brought.


class NewProject(Schema):
    name: Title = Field(validation_alias=AliasChoices("name", "title"))
    description: Description | None = None


class ProjectChange(Schema):
    name: Title | None = None
    description: Description | None = None


class Project(Schema):
    id: UUID
    name: str
    description: str
    open_tasks: int
    created_at: datetime
