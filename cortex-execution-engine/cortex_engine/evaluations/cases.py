"""A case: what is said, turn by turn, and what must come of it."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from cortex_core.schema import Strict
from cortex_engine.executions.trials import Answer, Check
from cortex_engine.graph.models import MAX_ATTACHMENTS, MAX_BATCH_ROWS, Input, Subject
from cortex_memory.models import MAX_MEMORY_CHARS

MAX_TURNS = 50
MAX_CHECKS = 50
MAX_MEMORIES = 100
MAX_NAME_CHARS = 100

Fact = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MEMORY_CHARS)
]


class CaseTurn(Strict):
    input: Input
    checks: list[Check] = Field(default=[], max_length=MAX_CHECKS)
    new_conversation: bool = False  # The person comes back, and only memory knows them.
    attachment_ids: list[str] | None = Field(default=None, max_length=MAX_ATTACHMENTS)


class EvaluationCase(Strict):
    name: str = Field(default="", max_length=MAX_NAME_CHARS)
    subject: Subject = None
    memories: list[Fact] = Field(default=[], max_length=MAX_MEMORIES)
    answers: dict[str, Answer] = Field(default={}, max_length=100)  # By a tool node's path.
    turns: list[CaseTurn] = Field(min_length=1, max_length=MAX_TURNS)

    @property
    def label(self) -> str:
        return self.name or " ".join(self.turns[0].input.split())[:MAX_NAME_CHARS]

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not any(turn.checks for turn in self.turns):
            raise ValueError("it checks nothing, so it could not fail. Say what is expected")
        return self


def _within_limit(cases: list[EvaluationCase]) -> list[EvaluationCase]:
    if sum(len(case.turns) for case in cases) > MAX_BATCH_ROWS:
        raise ValueError(f"the cases have more than {MAX_BATCH_ROWS:,} turns. Split them")
    return cases


Cases = Annotated[
    list[EvaluationCase], Field(max_length=MAX_BATCH_ROWS), AfterValidator(_within_limit)
]


def stored(cases: Sequence[EvaluationCase]) -> list[dict[str, Any]]:
    return [case.model_dump(mode="json", exclude_defaults=True) for case in cases]
