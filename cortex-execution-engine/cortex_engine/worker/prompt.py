"""What an agent is told."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cortex_core.gateway.chat import Message
from cortex_engine.executions.prompts import Reference, StoredPrompt
from cortex_memory.models import Memory

VARIABLE = re.compile(r"\{\{([A-Za-z0-9_-]{1,64})\}\}")


@dataclass(frozen=True)
class Quote:
    """Text that is stored elsewhere."""

    text: str
    reference: Reference


Block = Sequence[str | Quote]


@dataclass(frozen=True)
class Prompt:
    system: str
    blocks: Sequence[Block]  # The user's turn.
    images: tuple[str, ...] = ()
    history: tuple[Message, ...] = ()

    def messages(self) -> tuple[Message, ...]:
        text = "".join(part if isinstance(part, str) else part.text for part in self._parts())
        turns = (*self.history, Message("user", text, self.images))
        return (Message("system", self.system), *turns) if self.system.strip() else turns

    def stored(self) -> StoredPrompt:
        parts = [part if isinstance(part, str) else part.reference for part in self._parts()]
        return StoredPrompt(
            system=self.system,
            user=parts,
            images=len(self.images),
            earlier_messages=len(self.history),
        )

    def _parts(self) -> list[str | Quote]:
        parts = [part for block in self.blocks if block for part in ("\n\n", *block)]
        return parts[1:] or ["Begin."]


def fill(template: str, lookup: Callable[[str], str | None]) -> str:
    """Replace known variables in one pass, so that braces in their values stay text."""

    def replacement(found: re.Match[str]) -> str:
        value = lookup(found[1])
        return found[0] if value is None else value

    return VARIABLE.sub(replacement, template)


def compose(
    files: Sequence[Block],
    memories: Sequence[Memory],
    messages: Sequence[tuple[str, Quote]],
    given: str | Quote,
    subject: str | None,
) -> list[Block]:
    """`messages` pairs each earlier node's name with its text, and `given` is the input.

    Facts go in the user's turn, where small models heed them better than in the system message.
    Every word costs time on the embedded model, so the framing is as short as it can be.
    """
    blocks = list(files)
    if memories:
        blocks.append(["Known facts:", *(part for memory in memories for part in _line(memory))])
    blocks += [[f"{name} wrote:\n", text] for name, text in messages]
    if given and (blocks or subject):
        blocks.append([f"Input{f' about {subject}' if subject else ''}:\n", given])
    elif given:
        blocks.append([given])
    return blocks


def _line(memory: Memory) -> Block:
    mark = ", disputed" if memory.disputed else ""
    text = Quote(memory.text, Reference(memory=(memory.id, memory.version)))
    return ["\n- ", text, f" ({memory.created_at:%Y-%m-%d}{mark})"]
