"""A trial reads the real pools, writes to scratch ones, asks nobody and makes no outside write."""

from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from cortex_core.schema import Schema, Strict
from cortex_engine.graph.conditions import COMPARISONS, first_number
from cortex_engine.graph.models import MAX_INPUT_CHARS, Op

MAX_CHECK_CHARS = 20_000
CHECKS = ":checks"  # The step that holds a turn's findings.

MemoryOp = Literal["recalled", "not_recalled", "learned", "not_learned", "not_stored"]


class Check(Strict):
    """A branch's condition about the output, or something about memory."""

    op: Literal[Op, MemoryOp]
    value: str = Field(max_length=MAX_CHECK_CHARS, coerce_numbers_to_str=True)
    field: str | None = Field(default=None, max_length=200)  # Of an output that is JSON.
    match_case: bool = False

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        if self.op in COMPARISONS and first_number(self.value) is None:
            raise ValueError(f"the check “{self.op}” needs a number")
        if not self.value.strip() and not self.op.endswith("equals"):
            raise ValueError(f"the check “{self.op}” has nothing to look for")
        return self


class Answer(Strict):
    """What a tool node gives in place of calling its tool."""

    text: str = Field(default="", max_length=MAX_INPUT_CHARS)
    data: str | None = Field(default=None, max_length=MAX_INPUT_CHARS)  # Else the text's JSON.
    fails: bool = False  # The text is then its error.


class PastTurn(Schema):
    conversation_key: UUID
    turn: int


class Trial(Schema):
    # A past run, whose tools' results it takes wherever the arguments are the same.
    earlier_id: UUID | None = None
    past_turn: PastTurn | None = None  # That run's, so that it is told the same history.
    only: str | None = None  # The node to try. Those before it give what they gave in that run.

    # For a turn of an evaluation's case.
    case: int | None = None  # From 1.
    memories: list[str] = []
    answers: dict[str, Answer] = {}
    checks: list[Check] = []
    learns: bool = True  # Otherwise nothing would ever read its facts.
    is_replay: bool = False  # Its one check is that it answers as the earlier run did.


class Finding(Schema):
    """How one check came out."""

    check: Check | None  # None in a replay.
    passed: bool
    note: str = ""  # Why not, or why it could not be made.
    memory_id: UUID | None = None  # The fact, message or passage that it found.
    is_unknown: bool = False  # It could not be made.
