"""What an agent is told."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from cortex_core.providers.chat import Message
from cortex_engine.executions.prompts import Reference, StoredPrompt, in_quotes
from cortex_memory.message_models import Recalled, Said
from cortex_memory.models import ANONYMOUS, Memory, Passage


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
    background: str = ""  # Not stored, like `history`: a summary may tell of what is later erased.

    def messages(self) -> tuple[Message, ...]:
        text = "".join(part if isinstance(part, str) else part.text for part in self._parts())
        turns = (*self.history, Message("user", text, self.images))
        system = "\n\n".join(filter(None, [self.system, self.background]))
        return (Message("system", system), *turns) if system.strip() else turns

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


def compose(
    files: Sequence[Block],
    recalled: Sequence[Recalled],
    messages: Sequence[tuple[str, str | Quote]],
    given: str | Quote,
    subject: str | None,
    today: date | None,
) -> list[Block]:
    """`messages` pairs each earlier node's name with its text, and `given` is the input.

    Facts go in the user's turn, where small models heed them better than in the system message.
    Every word costs time on the embedded model, so the framing is as short as it can be.
    """
    blocks = [*files, *(_passage(it) for it in recalled if isinstance(it, Passage))]
    if facts := [part for it in recalled if isinstance(it, Memory) for part in _fact(it)]:
        blocks.append(["Known facts:", *facts])
    said = sorted((it for it in recalled if isinstance(it, Said)), key=lambda it: it.at)
    if said:
        blocks.append(["Said earlier:", *(part for it in said for part in _message(it))])
    if today:
        blocks.append([f"Today is {today:%A, %Y-%m-%d}."])
    blocks += [[f"{name} wrote:\n", text] for name, text in messages]
    subject = None if subject and subject.startswith(ANONYMOUS) else subject
    if given and (blocks or subject):
        blocks.append([f"Input{f' about {subject}' if subject else ''}:\n", given])
    elif given:
        blocks.append([given])
    return blocks


def _passage(passage: Passage) -> Block:
    text = Quote(passage.text, Reference(memory=(passage.id, passage.version)))
    source = Quote(passage.source, Reference(source_of=passage.id))
    page = f", page {passage.page}" if passage.page else ""
    return ["From ", source, f'{page}:\n"""\n', text, '\n"""']


def _fact(memory: Memory) -> Block:
    who = "an agent's unverified claim" if memory.basis == "agent" else memory.said_by
    marks = [who, f"{memory.created_at:%Y-%m-%d}", "disputed" if memory.disputed else None]
    text = Quote(memory.text, Reference(memory=(memory.id, memory.version)))
    return ["\n- ", text, f" ({', '.join(filter(None, marks))})"]


def _message(said: Said) -> Block:
    day = said.at.astimezone(ZoneInfo(said.time_zone))
    who = " ".join(said.speaker.split()) + (", an agent" if said.role == "assistant" else "")
    text = Quote(in_quotes(said.text), Reference(message=(said.id, said.version)))
    return [f"\n- {who} ({day:%Y-%m-%d}): ", text]
