from typing import Any, Literal

from cortex_assistant.language.requests import Specialist
from cortex_core.schema import Schema


class PlanStep(Schema):
    id: str
    title: str
    tool: str | None = None  # Without one, a model writes as `instruction` says.
    arguments: dict[str, Any] = {}
    instruction: str = ""
    after: list[str] = []  # It is skipped if all of these fail. "start" never does.
    templated: list[str] = []  # The arguments that name other steps' text, as in "{{step}}".
    assumptions: list[str] = []
    shown: bool = True  # Its result is part of the reply. Its failure always is.
    heading: str | None = None
    optional: bool = False  # Its failure is not worth a word either.


class Open(Schema):
    """A request that the user's next message may complete."""

    request: str
    needs: Literal["address", "time"]


class Plan(Schema):
    steps: list[PlanStep] = []
    words: list[str] = []  # What the assistant says without a model: a question, or a refusal.
    learn: str = ""  # What the user stated, from which lasting facts are taken.
    high_stakes: bool = False
    guarded: bool = False  # A model's claim to have acted would be taken for true.
    open: Open | None = None

    def __add__(self, other: "Plan") -> "Plan":
        return Plan(
            steps=self.steps + other.steps,
            words=list(dict.fromkeys(self.words + other.words)),
            learn=f"{self.learn}\n{other.learn}".strip(),
            high_stakes=self.high_stakes or other.high_stakes,
            guarded=self.guarded or other.guarded,
            open=self.open or other.open,
        )


class Unusable(Exception):
    """Why a model's plan was not used."""


class Routing(Schema):
    """How a turn was decided on."""

    planner: Literal["rules", "llm"]
    confidence: float | None = None  # The model's, also when its answer was not used.
    fallback_reason: str | None = None
    specialists: list[Specialist] = []
    decision: Literal["approve", "reject", "edit", "unclear"] | None = None  # On a pending action.
