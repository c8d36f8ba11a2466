"""What was said, as the memory service takes and returns it."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_memory.models import Conflict, Memory, MemoryVersion, Passage, Reason, Source
from cortex_memory.scopes import Scope

MAX_MESSAGE_CHARS = 500_000
MAX_CONVERSATION_ID_CHARS = 200

Role = Literal["user", "assistant", "system"]


class NewMessage(Schema):
    role: Role
    content: str
    name: str | None = None  # The speaker. A user is otherwise named after the subject.
    at: datetime | None = None  # Without an offset, it is in the messages' time zone.


class Answer(Schema):
    """What an agent had before it spoke. Repeating any of it makes no new fact."""

    prompt: str = ""  # Never stored.
    recalled: list[UUID] = []
    saw_pool: bool = False  # The answer may carry what a pool held.


class NewMessages(Schema):
    scopes: list[Scope]  # Facts are extracted once, and stored in each.
    messages: list[NewMessage]
    source: Source
    subject: str | None = None
    conversation_id: str | None = None
    time_zone: str = "UTC"
    learn: bool = True
    metadata: dict[str, Any] = {}  # For the facts that are learned from them.
    keys: list[str] | None = None  # One for each message. The same key again stores nothing.
    answer: Answer | None = None  # Set by a run: its "assistant" messages are an agent's.


class Stored(Schema):
    ids: list[UUID]  # Scope by scope, in the order of the messages.
    masked: int  # Secrets found by pattern. The model may find more.


class Sentence(Schema):
    text: str  # With the space that follows it.
    fact_ids: list[UUID]  # The facts that it is a quote for.
    outdated: bool  # One of them was corrected, so it is no longer recalled.


class Message(Schema):
    id: UUID
    text: str
    sentences: list[Sentence]
    role: Role
    speaker: str
    at: datetime
    time_zone: str
    subject: str | None
    conversation_id: str
    scope: str
    source: Source
    by_agent: bool
    masked: int
    withdrawn: bool
    learning: bool  # Its facts are still to come.


class Quote(Schema):
    """A message, or the part of a long one, that states a fact."""

    memory_id: UUID
    message: Message


class Said(Schema):
    """A message as recall gives it. Of a long one, that is the part which matched."""

    kind: Literal["message"] = "message"
    id: UUID
    message_id: UUID  # Differs from `id` after a message's first part.
    text: str
    version: int  # A bit for each sentence left out as outdated, so that `wording` can too.
    role: Role
    speaker: str
    at: datetime
    time_zone: str
    subject: str | None
    scope: str
    has_facts: bool
    score: float | None = None
    why: list[Reason] = []


Recalled = Memory | Said | Passage


class Unlearned(Schema):
    """A message that waits in the queue, with what its facts will have."""

    id: UUID
    subject: str | None
    at: datetime
    metadata: dict[str, Any]


class MessageListing(Schema):
    scope: Scope
    subject: str | None = None  # None lists every subject.
    conversation_id: str | None = None
    until: datetime | None = None  # Inclusive.
    limit: int = 50
    cursor: str | None = None


class LearnedFact(Schema):
    message_id: UUID
    memory: Memory
    is_new: bool  # Otherwise the message repeated it.


class Remark(Schema):
    message_id: UUID
    kind: Literal["secret_masked", "repeats_retired"]


class Learned(Schema):
    """What has come of a run's messages so far."""

    facts: list[LearnedFact]
    remarks: list[Remark]
    conflicts: list[Conflict]
    learning_pending: int  # Parts of messages not read yet.
    checks_pending: int  # Pairs not judged yet.
    error: str | None  # Why some of that is stuck.
    is_settled: bool  # Nothing is pending but what is stuck, so waiting would not help.


class OldRun(Schema):
    """A run that wrote a fact before facts had quotes."""

    input: str
    output: str  # The writing agent's.
    at: datetime


class PastTurn(Schema):
    """What a person said in a conversation and what they were answered."""

    said: str
    reply: str
    said_ids: list[UUID] = []  # The messages in which its run stored the one, and the other.
    reply_ids: list[UUID] = []
    recalled: list[MemoryVersion] = []
