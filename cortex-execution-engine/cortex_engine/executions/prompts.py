"""Prompts as checkpoints hold them.

Memories are referred to by id, so that erasing one leaves no copy. Files, the input and other
nodes' text are referred to as well, so that twenty agents do not store them twenty times.
"""

from typing import Literal
from uuid import UUID

import orjson

from cortex_core.schema import Schema


def in_quotes(said: str) -> str:
    """A recalled message stays one line of the prompt, whatever it holds."""
    return orjson.dumps(said.strip()).decode()


class Excerpt(Schema):
    """A stretch of one document in an attachment."""

    attachment_id: UUID
    document: int
    start: int
    end: int
    first_line: int | None = None  # Set when the lines are numbered.

    def of(self, text: str) -> str:
        stretch = text[self.start : self.end].removesuffix("\n")
        if self.first_line is None:
            return stretch
        lines = enumerate(stretch.split("\n"), start=self.first_line)
        return "\n".join(f"{number}: {line}" for number, line in lines)


class Reference(Schema):
    """One field is set."""

    input: Literal[True] | None = None
    path: str | None = None
    memory: tuple[UUID, int] | None = None  # A fact or a passage, with its version.
    source_of: UUID | None = None  # A passage, for its document and heading.
    message: tuple[UUID, int] | None = None
    excerpt: Excerpt | None = None


class StoredPrompt(Schema):
    system: str
    user: list[str | Reference]
    images: int = 0
    earlier_messages: int = 0
