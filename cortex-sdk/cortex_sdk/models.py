"""Answers. Each keeps all that the server sent in `raw`, also fields that are newer than this."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal, Self

Json = dict[str, Any]
Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled"]
Action = Literal["keep_a", "keep_b", "merge", "dismiss"]
Basis = Literal["person", "document", "agent"]


@dataclass(frozen=True)
class Model:
    raw: Json = field(repr=False, compare=False)

    @classmethod
    def of(cls, raw: Json, **read: Any) -> Self:
        given = {it.name: raw.get(it.name) for it in fields(cls)}
        times = {
            it.name: datetime.fromisoformat(raw[it.name])
            for it in fields(cls)
            if it.type in (datetime, datetime | None) and raw.get(it.name)
        }
        values: Json = {**given, **times, **read, "raw": raw}
        return cls(**values)


@dataclass(frozen=True)
class Canvas(Model):
    id: str  # Also that of its own pool.
    name: str
    revision: int
    org_id: str | None
    role: str
    graph: Json | None = field(repr=False)  # None in a list.


@dataclass(frozen=True)
class Pool(Model):
    id: str
    name: str
    kind: Literal["canvas", "named"]
    org_id: str | None
    memories: int
    learning_pending: int  # Messages whose facts are still to come.
    learning_error: str | None  # Why, if the memory model is failing.
    checks_pending: int


@dataclass(frozen=True)
class Run(Model):
    id: str
    canvas_id: str
    status: Status
    output: str | None  # None until it ends, like `summary`.
    error: str | None
    summary: Json | None
    conversation_id: str | None
    citations: list[Json]  # The passages that its output rests on: `document`, `text` and more.
    # Each has `path`, `name`, `message` and `handled`. A run can complete although nodes failed.
    failures: list[Json]
    failed_nodes: list[str]
    rejection: str | None  # Set when a person's no stopped part of the run.
    cut_off: list[str]  # The names of agents whose answers ended at their output limit.

    @property
    def has_ended(self) -> bool:
        return self.summary is not None


@dataclass(frozen=True)
class Evaluation(Model):
    id: str
    name: str
    canvas_name: str
    revision: int | None
    cases: int
    running: int
    passed: int
    failed: int
    errors: int  # Cases that could not be judged.
    duration_ms: int
    tokens: int
    cost_usd: float | None

    @property
    def has_passed(self) -> bool:
        return self.passed == self.cases


@dataclass(frozen=True)
class Event(Model):
    """Read what its type adds by name: `event["text"]`."""

    type: str
    seq: int
    execution_id: str
    at: datetime
    node_id: str | None
    path: str | None

    def __getitem__(self, name: str) -> Any:
        return self.raw[name]

    @property
    def is_last(self) -> bool:
        return self.type in ("EXECUTION_COMPLETE", "EXECUTION_ERROR")


@dataclass(frozen=True)
class Memory(Model):
    id: str
    text: str
    pool_id: str
    subject: str | None
    category: str
    status: Literal["active", "superseded", "retired"]
    disputed: bool
    score: float | None  # Set when it was searched for.
    created_at: datetime
    basis: Basis  # Who vouches for it.
    valid_from: datetime
    valid_to: datetime | None  # When a newer fact took over.
    metadata: Json
    needs_review: bool


@dataclass(frozen=True)
class Message(Model):
    id: str
    text: str
    role: Literal["user", "assistant", "system"]
    speaker: str
    at: datetime
    subject: str | None
    conversation_id: str
    learning: bool  # Its facts are still to come.


@dataclass(frozen=True)
class Stored(Model):
    ids: list[str]  # In the order of the messages. One that was sent before keeps its id.
    masked: int  # Secrets found by pattern. The memory model may find more.


@dataclass(frozen=True)
class Document(Model):
    name: str
    subject: str | None
    version: int
    passages: int
    left_out: list[str]
    origin: str | None
    file_digest: str
    created_at: datetime
    sections: list[str] | None = field(repr=False)  # Its text. None in a list.


@dataclass(frozen=True)
class Recalled(Model):
    kind: Literal["fact", "message", "passage"]
    id: str
    text: str
    at: datetime
    speaker: str | None
    subject: str | None
    role: Literal["user", "assistant", "system"] | None  # A message's.
    basis: Basis | None  # A fact's.
    disputed: bool
    document: str | None  # A passage's, like the next two.
    heading: str | None
    page: int | None
    score: float
    why: list[str]


@dataclass(frozen=True)
class Conflict(Model):
    id: str
    a: Memory  # The older one.
    b: Memory
    reason: str
    resolution: str | None

    @classmethod
    def of(cls, raw: Json, **read: Any) -> Self:
        return super().of(raw, a=Memory.of(raw["a"]), b=Memory.of(raw["b"]), **read)


@dataclass(frozen=True)
class Added(Model):
    memory: Memory
    conflicts: list[Conflict]
    checks_pending: int  # Above 0, the check is unfinished and may yet find more.
    check_error: str | None

    @classmethod
    def of(cls, raw: Json, **read: Any) -> Self:
        conflicts = [Conflict.of(conflict) for conflict in raw["conflicts"]]
        return super().of(raw, memory=Memory.of(raw["memory"]), conflicts=conflicts, **read)


@dataclass(frozen=True)
class Approval(Model):
    id: str
    execution_id: str
    name: str
    message: str
    tool: str | None
    arguments: Json
    status: Literal["pending", "approved", "rejected", "revised", "withdrawn"]
    failures: list[dict[str, str]]  # What has failed in its run so far.


@dataclass(frozen=True)
class Batch(Model):
    id: str
    name: str
    rows: int
    counts: dict[Status, int]  # Statuses that no row has are absent.
    results: dict[str, int]  # Takes "partly_failed" and "rejected" rows out of "completed".
