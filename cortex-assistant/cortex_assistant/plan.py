from typing import Any, Literal
from uuid import UUID

from cortex_core.schema import Schema

Specialist = Literal["chat", "memory", "task", "scheduler", "email", "drive", "web", "briefing"]
Need = Literal["address", "time", "choice", "words", "yes"]


class PlanStep(Schema):
    id: str
    title: str
    tool: str | None = None  # Without one, a model writes as `instruction` says.
    arguments: dict[str, Any] = {}
    instruction: str = ""
    parts: list[str] = []  # The model writes a text under each of these names, and nothing else.
    after: list[str] = []  # It is skipped if all of these fail. "start" never does.
    templated: list[str] = []  # The arguments that name other steps' text, as in "{{step}}".
    assumptions: list[str] = []
    shown: bool = True  # Its result is part of the reply. Its failure always is.
    heading: str | None = None
    optional: bool = False  # Its failure is not worth a word either.
    memory_ids: list[UUID] | None = None  # Of the memories that it finds, only these are told.


class Reading(Schema):
    """One request, as it was understood."""

    specialist: Specialist
    action: str
    text: str  # The user's own words, without what they pasted.
    values: dict[str, str] = {}  # Words of the message, by field.
    confidence: float | None = None  # Only the local model gives one.
    addresses: dict[str, str] = {}  # By name, given in answer to a question.
    chosen: str | None = None  # The id of the task or event, given likewise.

    def with_(self, **changes: Any) -> "Reading":
        return self.model_copy(update=changes)


class Open(Schema):
    """A question, which the user's next message may answer."""

    needs: Need
    question: str = ""
    about: str = ""  # The field that it fills, or whose address it is.
    options: list[tuple[str, str]] = []  # Each an id and its label.
    reading: Reading | None = None  # Turns that an earlier release stored have none.


class Unsure(Exception):
    """Raised with the one question that would let the request go ahead."""

    def __init__(self, question: str, needs: Need, **more: Any) -> None:
        super().__init__(question)
        self.open = Open(question=question, needs=needs, **more)

    def about(self, reading: Reading) -> Open:
        return self.open.model_copy(update={"reading": reading})


class Plan(Schema):
    steps: list[PlanStep] = []
    words: list[str] = []  # What the assistant says without a model: a question, or a refusal.
    learn: str = ""  # What the user stated, from which lasting facts are taken.
    high_stakes: bool = False
    guarded: bool = False  # A model's claim to have acted would be taken for true.
    undoes: bool = False  # It takes back the changes of the turn before.
    open: Open | None = None

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(
            steps=self.steps + other.steps,
            words=list(dict.fromkeys(self.words + other.words)),
            learn=f"{self.learn}\n{other.learn}".strip(),
            high_stakes=self.high_stakes or other.high_stakes,
            guarded=self.guarded or other.guarded,
            undoes=self.undoes or other.undoes,
            open=self.open or other.open,
        )


class Unusable(Exception):
    """Why a model's plan or answer was not used."""


class Routing(Schema):
    """How a turn was decided on."""

    planner: Literal["rules", "llm"]
    confidence: float | None = None  # The model's, also when its answer was not used.
    fallback_reason: str | None = None
    specialists: list[Specialist] = []
    decision: Literal["approve", "reject", "edit", "unclear"] | None = None  # On a pending action.
